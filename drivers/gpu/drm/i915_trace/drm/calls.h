/* SPDX-License-Identifier: GPL-2.0 OR MIT */
#ifndef I915_TRACE_CALLS_H
#define I915_TRACE_CALLS_H

#include <uapi/drm/i915_trace.h>

/* Sets the fields that say what the running thread, which is waiting in i915, was doing. */
void i915_trace_set_call(struct i915_trace_event *event);

#endif
