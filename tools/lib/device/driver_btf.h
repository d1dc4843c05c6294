/* SPDX-License-Identifier: MIT */
/* Checks the signatures and members that the module's probes assume against i915's BTF. */
#ifndef DEVICE_DRIVER_BTF_H
#define DEVICE_DRIVER_BTF_H

#include <stdbool.h>

#include "device/btf_spelling.h"
#include "device/fetched.h"

struct driver_member {
	const char *structure;
	const char *name;
	const char *type;
};

/* The module's rows come first. */
extern const struct driver_member driver_members[MEMBER_COUNT];
extern const struct i915_trace_target driver_targets[TARGET_COUNT];

struct btf_finding {
	enum i915_trace_verdict verdict;
	struct spelling found; /* unset if the verdict is I915_TRACE_ABSENT */
	long offset; /* in bytes; set for a member that matches */
};

struct btf_findings {
	struct btf_finding members[MEMBER_COUNT];
	struct btf_finding targets[TARGET_COUNT];
	int signalled_bit; /* in a fence's flags; negative if it is unknown */
};

/* @root is the directory that contains the machine's sys/, or "" for this machine. */
bool driver_is_module(const char *root);
bool driver_btf_exists(const char *root);
int driver_btf_check(const char *root, struct btf_findings *findings);

/* The events that need a kprobe. */
uint64_t driver_kprobe_events(void);
/* The events that are unavailable because a probe target or a member does not match. */
uint64_t driver_btf_lost_events(const struct btf_findings *findings);

#endif
