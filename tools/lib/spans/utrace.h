/* SPDX-License-Identifier: MIT */
/* Parses u_trace's text, JSON and CSV line by line, skipping the program's other output. */
#ifndef SPANS_UTRACE_H
#define SPANS_UTRACE_H

#include "base/source.h"
#include "spans/gpu_clock.h"

struct utrace;

/* If @clock is NULL, times stay on the GPU's clock, with jumps and wraps removed. */
struct utrace *utrace_new(const struct source_sink *sink, const struct utrace_clock *clock);
void utrace_free(struct utrace *utrace);

/* Parses one line. Returns true once the input has been recognised as u_trace. */
bool utrace_line(struct utrace *utrace, const char *line);

/* Whether any line so far has looked like u_trace. */
bool utrace_was_seen(const struct utrace *utrace);
bool utrace_has_spans(const struct utrace *utrace);

/* Passes the last batch to the sink. Returns the number of unpaired begins and ends. */
uint64_t utrace_finish(struct utrace *utrace);

#endif
