/* SPDX-License-Identifier: GPL-2.0 OR MIT */
#ifndef I915_TRACE_CANARY_H
#define I915_TRACE_CANARY_H

#include <linux/types.h>

#define I915_TRACE_SILENT_KPROBES \
	"kprobes do not fire: kernel.ftrace_enabled or debugfs's kprobes/enabled is 0"

/* All but the last need i915_trace_lock. */
void i915_trace_canary_test(void);
void i915_trace_canary_release(void);
bool i915_trace_canary_is_silent(void);
bool i915_trace_canary_holds_module(void);
bool i915_trace_canary_has_changed(void);

#endif
