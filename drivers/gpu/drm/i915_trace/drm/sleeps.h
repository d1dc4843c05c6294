/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* When each thread last went to sleep. */
#ifndef I915_TRACE_SLEEPS_H
#define I915_TRACE_SLEEPS_H

#include <linux/types.h>

void i915_trace_sleeps_forget(void);
void i915_trace_sleep_note(pid_t tid);
/* Gives 0 for a sleep that began before we watched. Returns false if it may have been displaced. */
bool i915_trace_sleep_length(pid_t tid, u64 *asleep_ns);

#endif
