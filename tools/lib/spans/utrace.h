/* SPDX-License-Identifier: MIT */
/* u_trace's text, JSON and CSV, a line at a time, among whatever else a program prints. */
#ifndef SPANS_UTRACE_H
#define SPANS_UTRACE_H

#include "base/source.h"
#include "spans/gpu_clock.h"

struct utrace;

/* With no @clock, times stay the GPU's, less their jumps. */
struct utrace *utrace_new(const struct source_sink *sink, const struct utrace_clock *clock);
void utrace_free(struct utrace *utrace);

/* Returns false until the lines have shown themselves to be u_trace. */
bool utrace_line(struct utrace *utrace, const char *line);

/* Whether there was anything like it at all. */
bool utrace_was_seen(const struct utrace *utrace);
bool utrace_has_spans(const struct utrace *utrace);

/* Gives out the last batch. Returns how many begins and ends found no partner. */
uint64_t utrace_finish(struct utrace *utrace);

#endif
