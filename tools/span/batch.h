/* SPDX-License-Identifier: MIT */
/* libi915span's state for one batch buffer: its timestamps, and the spans that they mark. */
#ifndef SPAN_BATCH_H
#define SPAN_BATCH_H

#include <stdlib.h>
#include <uapi/drm/i915_trace.h>

#include "base/util.h"
#include "device.h"

#define CLASS_COMPUTE 4

struct i915_span_batch {
	struct i915_span_device *device;
	struct stamps *stamps; /* NULL if nothing is being timed */
	unsigned int engine_class;
	unsigned int count;
	unsigned int open; /* open spans, each with a timestamp slot reserved for its end */
	unsigned int open_dropped;

	/* For each timestamp: 'b' or 'e', the name, then parameters encoded as in struct span. */
	char *text;
	size_t text_size;
	size_t text_capacity;

	uint64_t frame;
	struct i915_span_batch *next;
};

/* Returns a class name such as "rcs". */
static inline const char *batch_engine(const struct i915_span_batch *batch)
{
	static const char *const classes[] = { I915_TRACE_CLASS_NAMES };

	return batch->engine_class < ARRAY_SIZE(classes) ? classes[batch->engine_class] : "unknown";
}

static inline void batch_release(struct i915_span_batch *batch)
{
	if (batch->stamps)
		stamps_return(batch->device, batch->stamps, batch->count);
	device_put(batch->device);
	free(batch->text);
	free(batch);
}

#endif
