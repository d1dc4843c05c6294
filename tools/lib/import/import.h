/* SPDX-License-Identifier: MIT */
/* Opens other tracers' captures: trace.dat, and text from perf, ftrace, trace-cmd or u_trace. */
#ifndef IMPORT_IMPORT_H
#define IMPORT_IMPORT_H

#include "base/source.h"

#define HOW_TO_TRACE                                                                                          \
	"Give a recording, an i915_trace stream, or what perf script, ftrace or trace-cmd make of the i915\n" \
	"and dma_fence events, with times in seconds. For one: trace-cmd record -e i915 -e dma_fence\n"       \
	"Under xe: trace-cmd record -e xe -e gpu_scheduler\n"                                                 \
	"For spans, give what a program writes with MESA_GPU_TRACES=print or I915_GPU_TRACES=print."

int trace_dat_open(struct input *input, struct source **source);
int trace_text_open(struct input *input, struct source **source);

#endif
