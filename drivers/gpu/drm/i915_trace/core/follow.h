/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* Follows drivers as they are loaded and unloaded, and GPUs as they are bound and unbound. */
#ifndef I915_TRACE_FOLLOW_H
#define I915_TRACE_FOLLOW_H

int i915_trace_modules_init(void);
void i915_trace_modules_exit(void);

int i915_trace_bus_init(void);
void i915_trace_bus_exit(void);

#endif
