/* SPDX-License-Identifier: GPL-2.0 OR MIT */
#ifndef I915_TRACE_CALLS_H
#define I915_TRACE_CALLS_H

#include <uapi/drm/i915_trace.h>

/* Takes the number of one of a driver's own ioctls. */
typedef enum i915_trace_call i915_trace_ioctl_namer(unsigned int number);

/* Sets the via and the call of a wait that the running thread makes inside a driver. */
void i915_trace_set_call(struct i915_trace_event *event, i915_trace_ioctl_namer *name_ioctl);

#endif
