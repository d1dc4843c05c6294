/* SPDX-License-Identifier: MIT */
/* Kernel events, and whatever else a capture holds. */
#ifndef BASE_SOURCE_H
#define BASE_SOURCE_H

#include "base/event.h"
#include "monitor/sample.h"
#include "spans/span.h"
#include "base/input.h"

/* What is not an event goes here, from inside next(). It lasts only for the call. */
struct source_sink {
	/* A recording calls this once, ahead of any event or counter. */
	void (*begin)(void *context, uint64_t time_ns);
	void (*batch)(void *context, const struct span_batch *batch);
	void (*counter)(void *context, const struct counter_point *point);
	void (*detail)(void *context, const char *key, const char *value);
	void *context;
};

struct source {
	/* Returns 1 and fills @event, 0 at the end, or an error. */
	int (*next)(struct source *source, struct event *event);
	void (*close)(struct source *source);

	const char *kind; /* for people, and for the report's JSON */
	bool simulated; /* a recording knows this only once it has begun */
	bool is_text; /* so that parsing is most of the work */
	uint64_t damaged_lines;
	uint64_t unpaired_marks; /* begins and ends of spans */

	bool is_cut_short;
	bool has_xe; /* it has events of xe's, which are not read */
	/* Of a recording. */
	uint64_t damaged_places;
	uint64_t end_ns; /* until when it was being recorded */

	const struct input *input; /* if source_open() made it */

	struct source_sink sink; /* for the caller to fill in, or not */
};

/* Tells the kind of capture from its content. @input must outlive the source. */
int source_open(struct input *input, struct source **source);

#define HOW_TO_TRACE                                                                                          \
	"Give a recording, an i915_trace stream, or what perf script, ftrace or trace-cmd make of the i915\n" \
	"and dma_fence events, with times in seconds. For one: trace-cmd record -e i915 -e dma_fence\n"       \
	"For spans, give what a program writes with MESA_GPU_TRACES=print or I915_GPU_TRACES=print."

/* Each kind, for source_open(). */
int recording_open(struct input *input, struct source **source);
int stream_open(struct input *input, struct source **source);
int trace_dat_open(struct input *input, struct source **source);
int trace_text_open(struct input *input, struct source **source);

#endif
