// SPDX-License-Identifier: MIT
#include "device/driver.h"

#include "device/sysfs.h"

#define I915_MEMBER(name, structure, member, size)     { structure, member, I915_TRACE_TYPE_##name },
#define XE_MEMBER(name, structure, member, size, type) { structure, member, type },
#define FETCHED_MEMBER(name, structure, member, type)  { structure, member, type },

/* clang-format off */
const struct driver_member driver_members[] = {
	I915_TRACE_OFFSETS(I915_MEMBER)
	I915_TRACE_XE_MEMBERS(XE_MEMBER)
	FETCHED_MEMBERS(FETCHED_MEMBER)
};

const struct i915_trace_target driver_targets[] = {
	I915_TRACE_TARGETS(I915_TRACE_TARGET_ROW)
	I915_TRACE_XE_TARGETS(I915_TRACE_TARGET_ROW)
	FETCHED_TARGETS(I915_TRACE_TARGET_ROW)
};
/* clang-format on */

const struct driver drivers[] = {
	{ "i915", "offsets", "dev/i915/perf_stream_paranoid", I915_TRACE_I915_EVENTS, 0,
	  I915_TRACE_OFFSET_COUNT, 0, I915_TRACE_TARGET_COUNT, I915_TRACE_OPTIONAL_TARGETS,
	  I915_TRACE_M_ENGINE, 0 },
	{ "xe", "xe_offsets", "dev/xe/observation_paranoid", I915_TRACE_XE_EVENTS, XE_FIRST_MEMBER,
	  I915_TRACE_XE_MEMBER_COUNT, XE_FIRST_TARGET, I915_TRACE_XE_TARGET_COUNT,
	  I915_TRACE_DRM_OPTIONAL_TARGETS, I915_TRACE_XE_M_ENGINE, I915_TRACE_XE_M(BUFFER_ADVICE) },
};

bool driver_is_loaded(const struct driver *driver, const char *root)
{
	return sysfs_exists(path_of("%s/sys/module/%s", root, driver->name));
}

bool driver_is_module(const struct driver *driver, const char *root)
{
	return sysfs_exists(path_of("%s/sys/module/%s/initstate", root, driver->name));
}

uint64_t driver_kprobe_events(const struct driver *driver)
{
	const struct i915_trace_target *targets = driver_targets + driver->first_target;
	uint64_t events = 0;

	for (size_t i = 0; i < driver->target_count; i++)
		if (targets[i].kind != I915_TRACE_TRACEPOINT &&
		    !(driver->optional_targets >> i & 1))
			events |= I915_TRACE_BIT(targets[i].event);
	return events;
}
