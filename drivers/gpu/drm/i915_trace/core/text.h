/* SPDX-License-Identifier: GPL-2.0 OR MIT */
#ifndef I915_TRACE_TEXT_H
#define I915_TRACE_TEXT_H

#include "ring.h"

/* A reader's events as lines of text. Initialise it with zeros. */
struct i915_trace_text {
	char line[512];
	unsigned int length;
	unsigned int copied;
	struct i915_trace_event continuation; /* of the next record, or all zeros */
	struct i915_trace_name names[I915_TRACE_NAME_SLOTS];
};

void i915_trace_text_format(struct i915_trace_text *text, const struct i915_trace_event *event);
void i915_trace_text_format_set(char *buffer, size_t size, u64 events);

#endif
