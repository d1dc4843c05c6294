/* SPDX-License-Identifier: MIT */
/* What a batch's timestamps stand for. */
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
	unsigned int open; /* spans whose ends have room kept for them */
	unsigned int open_dropped;

	/* For each timestamp, 'b' or 'e' and a name, then parameters as a span has them. */
	char *text;
	size_t text_size;
	size_t text_capacity;

	uint64_t frame;
	struct i915_span_batch *next;
};

/* As "rcs". */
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
