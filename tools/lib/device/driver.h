/* SPDX-License-Identifier: MIT */
/* What the command knows of each driver that can be traced. */
#ifndef DEVICE_DRIVER_H
#define DEVICE_DRIVER_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "device/fetched.h"

struct driver_member {
	const char *structure;
	const char *name;
	const char *type;
};

extern const struct driver_member driver_members[MEMBER_COUNT];
extern const struct i915_trace_target driver_targets[TARGET_COUNT];

/* Its rows of those two lists are the module's table for it. The masks count from its first rows. */
struct driver {
	const char *name;
	const char *parameter; /* of the module, which takes its offsets */
	const char *paranoid; /* the sysctl that guards its OA unit, as a path */
	uint64_t events;
	size_t first_member, member_count;
	size_t first_target, target_count;
	uint64_t optional_targets;
	uint64_t engine_members;
	uint64_t newer_members; /* which older kernels lack, along with what they would tell of */
};

#define DRIVER_COUNT 2
extern const struct driver drivers[DRIVER_COUNT];
#define DRIVER_I915 (&drivers[0])
#define DRIVER_XE   (&drivers[1])

/* @root is the directory that contains the machine's sys/, or "" for this machine. */
bool driver_is_loaded(const struct driver *driver, const char *root);
bool driver_is_module(const struct driver *driver, const char *root);

/* The events for which the module needs a kprobe. */
uint64_t driver_kprobe_events(const struct driver *driver);

#endif
