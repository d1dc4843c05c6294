/* SPDX-License-Identifier: MIT */
/* Kernel events from a capture or a device. */
#ifndef SOURCE_SOURCE_H
#define SOURCE_SOURCE_H

#include "base/event.h"
#include "source/input.h"

struct source {
	/* Returns 1 and fills @event, 0 at the end, or an error. */
	int (*next)(struct source *source, struct event *event);
	void (*close)(struct source *source);

	const char *kind; /* for people, and for the report's JSON */
	bool simulated; /* the events come from the simulated GPU */
	uint64_t damaged_lines;
};

/* Tells the kind of capture from its content. @input must outlive the source. */
int source_open(struct input *input, struct source **source);

#define HOW_TO_TRACE                                                                             \
	"Give an i915_trace stream, or what perf script, ftrace or trace-cmd make of the i915\n" \
	"and dma_fence events, with times in seconds. For one: trace-cmd record -e i915 -e dma_fence"

/* Each kind, for source_open(). */
int stream_open(struct input *input, struct source **source);
int trace_dat_open(struct input *input, struct source **source);
int trace_text_open(struct input *input, struct source **source);

#endif
