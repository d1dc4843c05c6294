/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* A hook attaches one probe to the running driver, as a tracepoint, a kprobe or a kretprobe. */
#ifndef I915_TRACE_HOOKS_H
#define I915_TRACE_HOOKS_H

#include "driver.h"

struct seq_file;

int i915_trace_hooks_create(struct i915_trace_driver *driver);
void i915_trace_hooks_destroy(struct i915_trace_driver *driver);

void i915_trace_hooks_collect_misses(const struct i915_trace_driver *driver,
				     void (*tell)(const struct i915_trace_driver *driver, u32 id,
						  u64 count));
bool i915_trace_hook_is_checked(const struct kprobe *kp);

/* The rest need i915_trace_lock. */
void i915_trace_hooks_find(const struct i915_trace_driver *driver, bool present);
void i915_trace_hooks_attach(const struct i915_trace_driver *driver, u64 events);
void i915_trace_hooks_trim(const struct i915_trace_driver *driver, u64 events, bool now);

u64 i915_trace_hooks_available(const struct i915_trace_driver *driver);
void i915_trace_hooks_explain(const struct i915_trace_driver *driver, u32 id, struct seq_file *m);
void i915_trace_hooks_show_optional(const struct i915_trace_driver *driver, struct seq_file *m);
unsigned int i915_trace_hooks_attached(bool only_kprobes);

#endif
