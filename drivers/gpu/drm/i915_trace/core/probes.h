/* SPDX-License-Identifier: GPL-2.0 OR MIT */
#ifndef I915_TRACE_PROBES_H
#define I915_TRACE_PROBES_H

#include <linux/kprobes.h>
#include <linux/sched.h>
#include <uapi/drm/i915_trace_targets.h>

#include "events.h"

/*
 * What to do at a target. One of @tracepoint, @entry and @leave is set.
 *
 * Newer kernels call a tracepoint's probe under SRCU, where it can be preempted,
 * so each takes RCU-sched itself before it looks at a device.
 */
struct i915_trace_probe {
	enum i915_trace_target_id target;
	u64 also_serves; /* events that need this probe, though it is not their source */

	void (*prepare)(void); /* optional; before each time that it is attached */
	void *tracepoint;
	kprobe_pre_handler_t entry;
	kretprobe_handler_t enter;
	kretprobe_handler_t leave;
	size_t data_size;
};

#define I915_TRACE_AT(name) .target = I915_TRACE_TARGET_##name

#define I915_TRACE_OBJECT_PROBES  17
#define I915_TRACE_REQUEST_PROBES 21

extern const struct i915_trace_probe i915_trace_object_probes[I915_TRACE_OBJECT_PROBES];
extern const struct i915_trace_probe i915_trace_request_probes[I915_TRACE_REQUEST_PROBES];

void i915_trace_object_probes_init(void);

/* Puts the running process in @event. Returns false in an interrupt, which belongs to none. */
static __always_inline bool i915_trace_blame(struct i915_trace_event *event)
{
	if (!in_task())
		return false;

	i915_trace_set(event, I915_TRACE_FIELD_PID, current->tgid);
	return true;
}

#endif
