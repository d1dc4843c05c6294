/* SPDX-License-Identifier: MIT */
/* Checks what the module's probes take for granted against i915's BTF. */
#ifndef DEVICE_DRIVER_BTF_H
#define DEVICE_DRIVER_BTF_H

#include <stdbool.h>

#include <uapi/drm/i915_trace_i915.h>

#include "device/btf_spelling.h"

struct driver_member {
	const char *structure;
	const char *name;
	const char *type;
};

extern const struct driver_member driver_members[I915_TRACE_OFFSET_COUNT];
extern const struct i915_trace_target driver_targets[I915_TRACE_TARGET_COUNT];

struct btf_finding {
	enum i915_trace_verdict verdict;
	struct spelling found; /* unless it is absent */
	long offset; /* of a member that matches, in bytes */
};

struct btf_findings {
	struct btf_finding members[I915_TRACE_OFFSET_COUNT];
	struct btf_finding targets[I915_TRACE_TARGET_COUNT];
};

/* @root is where the machine's /sys is, or "". */
bool driver_is_module(const char *root);
bool driver_btf_exists(const char *root);
int driver_btf_check(const char *root, struct btf_findings *findings);

/* The events that need a kprobe. */
uint64_t driver_kprobe_events(void);
/* The events that the module will do without, because of a target or a member. */
uint64_t driver_btf_lost_events(const struct btf_findings *findings);

#endif
