/* SPDX-License-Identifier: GPL-2.0 OR MIT */
#ifndef I915_TRACE_EVENTS_H
#define I915_TRACE_EVENTS_H

#include <drm/drm_util.h>
#include <uapi/drm/i915_trace.h>

#define I915_TRACE_ID_LIMIT    64
#define I915_TRACE_EVENT(name) I915_TRACE_BIT(I915_TRACE_##name)

/* Everything that a command can name. */
#define I915_TRACE_SWITCHES (I915_TRACE_ALL_EVENTS | I915_TRACE_EVENT(PROMPT_COMPLETION))

#define i915_trace_for_each_bit(bit, set)                     \
	for ((bit) = 0; (bit) < I915_TRACE_ID_LIMIT; (bit)++) \
		for_each_if((set)&I915_TRACE_BIT(bit))

struct i915_trace_event_info {
	const char *name;
	const char *label;
	const char *suffix;
	u64 args;
	u64 extras;
};

extern const struct i915_trace_event_info i915_trace_events[I915_TRACE_ID_LIMIT];

#endif
