/* SPDX-License-Identifier: MIT */
/* Checks the signatures and members that the module's probes assume against a driver's BTF. */
#ifndef DEVICE_DRIVER_BTF_H
#define DEVICE_DRIVER_BTF_H

#include <stdbool.h>

#include "device/btf_spelling.h"
#include "device/driver.h"

struct btf_finding {
	enum i915_trace_verdict verdict;
	struct spelling found; /* unset if the verdict is I915_TRACE_ABSENT */
	long offset; /* in bytes; set for a member that matches */
};

struct btf_findings {
	const struct driver *driver;
	struct btf_finding members[MEMBER_COUNT];
	struct btf_finding targets[TARGET_COUNT];
	int signalled_bit; /* in a fence's flags; negative if it is unknown */
};

/* @root is as for driver_is_loaded(). */
bool driver_btf_exists(const struct driver *driver, const char *root);
int driver_btf_check(const struct driver *driver, const char *root, struct btf_findings *findings);

/* The events that are unavailable because a probe target or a member does not match. */
uint64_t driver_btf_lost_events(const struct btf_findings *findings);

#endif
