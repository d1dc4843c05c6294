/* SPDX-License-Identifier: GPL-2.0 OR MIT */
#ifndef I915_TRACE_COMMAND_H
#define I915_TRACE_COMMAND_H

#include <linux/types.h>

/* What a write does to a set of events. No bit is in both. */
struct i915_trace_command {
	u64 on;
	u64 off;
};

int i915_trace_command_parse(char *text, size_t length, struct i915_trace_command *command);

static inline u64 i915_trace_command_apply(const struct i915_trace_command *command, u64 events)
{
	return (events & ~command->off) | command->on;
}

#endif
