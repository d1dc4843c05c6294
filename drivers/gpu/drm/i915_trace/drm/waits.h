/* SPDX-License-Identifier: GPL-2.0 OR MIT */
#ifndef I915_TRACE_WAITS_H
#define I915_TRACE_WAITS_H

#include "../core/driver.h"

extern const struct i915_trace_probe i915_trace_wait_probes[];

/* A return probe's two handlers, for a driver's own ioctl that sleeps until something is signalled. */
int i915_trace_wait_enter(struct kretprobe_instance *call, struct pt_regs *regs,
			  enum i915_trace_via via);
int i915_trace_wait_leave(struct kretprobe_instance *call, struct pt_regs *regs);
/* For when that probe has been detached. */
void i915_trace_waits_abandon(enum i915_trace_via via);

#endif
