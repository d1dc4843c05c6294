// SPDX-License-Identifier: GPL-2.0 OR MIT
#include "events.h"

#define EVENT_INFO(id, ...) [I915_TRACE_##id] = { __VA_ARGS__ },

const struct i915_trace_event_info i915_trace_events[I915_TRACE_ID_LIMIT] = {
	[I915_TRACE_PROMPT_COMPLETION] = { I915_TRACE_PROMPT_WORD }, I915_TRACE_EVENTS(EVENT_INFO)
};

static_assert(sizeof(struct i915_trace_event) == 32);
