/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* Reads the members of i915's private structures. */
#ifndef I915_TRACE_I915_MEMBERS_H
#define I915_TRACE_I915_MEMBERS_H

#include <uapi/drm/i915_trace_i915.h>

#include "../core/driver.h"
#include "../core/read.h"

extern struct i915_trace_build i915_trace_i915_build;

#define I915_TRACE_OFFSET_SIZE(name, structure, member, size) size,

static __always_inline bool i915_trace_peek(const void *base, enum i915_trace_offset member,
					    u64 *value)
{
	static const u8 sizes[] = { I915_TRACE_OFFSETS(I915_TRACE_OFFSET_SIZE) };
	int offset = READ_ONCE(i915_trace_i915_build.offsets[member]);

	return offset >= 0 && i915_trace_read(base + offset, sizes[member], value);
}

static __always_inline const void *i915_trace_peek_pointer(const void *base,
							   enum i915_trace_offset member)
{
	u64 value;

	return i915_trace_peek(base, member, &value) ? (const void *)(unsigned long)value : NULL;
}

#endif
