/* SPDX-License-Identifier: MIT */
/* libi915span's settings, from the I915_GPU_* environment variables. */
#ifndef SPAN_SETTINGS_H
#define SPAN_SETTINGS_H

#include <i915_span.h>
#include <stdbool.h>

#include "base/util.h"

enum trace {
	TRACE_PRINT = 1,
	TRACE_PRINT_JSON = 2,
	TRACE_MARKERS = 4,
	TRACE_PERFETTO = 8
};

#define TRACE_PRINTS  (TRACE_PRINT | TRACE_PRINT_JSON)
#define TRACE_OUTPUTS (TRACE_PRINTS | TRACE_PERFETTO)

/* Returns a bit mask of enum trace. */
unsigned int settings_traces(void);
bool settings_is_on(struct i915_span_tracepoint *tracepoint);

/* Each returns the descriptor for its output, or -1 if that output is off or cannot be opened. */
int settings_open_print(void);
int settings_open_perfetto(void);

/* Prints to standard error. */
void complain(const char *format, ...) PRINTF(1, 2);

#endif
