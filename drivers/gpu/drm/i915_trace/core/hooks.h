/* SPDX-License-Identifier: GPL-2.0 OR MIT */
#ifndef I915_TRACE_HOOKS_H
#define I915_TRACE_HOOKS_H

#include <linux/types.h>

struct kprobe;
struct seq_file;
struct tracepoint;

/* All but the last two need i915_trace_lock. */
void i915_trace_hooks_forget(void);
void i915_trace_hooks_offer(struct tracepoint *tp);
void i915_trace_hooks_find_functions(void);

void i915_trace_hooks_attach(u64 events);
void i915_trace_hooks_trim(u64 events, bool now);

u64 i915_trace_hooks_available(void);
void i915_trace_hooks_explain(u32 id, struct seq_file *m);
void i915_trace_hooks_show_optional(struct seq_file *m);
unsigned int i915_trace_hooks_attached(void);

void i915_trace_hooks_collect_misses(void (*tell)(u32 id, u64 count));
bool i915_trace_hook_is_checked(const struct kprobe *kp);

#endif
