// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Where an i915 buffer is, for the inventory. */
#include <linux/err.h>
#include <uapi/drm/i915_drm.h>

#include "members.h"
#include "placement.h"

#define MADVISE_MASK 3

/* A buffer of a process's own memory has no region. The types past the two classes are stolen memory. */
void i915_trace_i915_locate(const struct drm_gem_object *obj,
			    struct i915_trace_placement *placement)
{
	u64 region, pages, advice, type = I915_MEMORY_CLASS_SYSTEM, instance = 0;

	if (!i915_trace_peek(obj, I915_TRACE_OFFSET_OBJECT_REGION, &region) ||
	    !i915_trace_peek(obj, I915_TRACE_OFFSET_OBJECT_PAGES, &pages) ||
	    !i915_trace_peek(obj, I915_TRACE_OFFSET_OBJECT_ADVICE, &advice))
		return;
	if (region && (!i915_trace_peek((void *)(unsigned long)region,
					I915_TRACE_OFFSET_REGION_TYPE, &type) ||
		       !i915_trace_peek((void *)(unsigned long)region,
					I915_TRACE_OFFSET_REGION_INSTANCE, &instance)))
		return;

	if (type == I915_MEMORY_CLASS_SYSTEM)
		placement->region = I915_TRACE_REGION_SYSTEM;
	else if (type == I915_MEMORY_CLASS_DEVICE)
		placement->region = I915_TRACE_REGION_VRAM;
	else
		placement->region = I915_TRACE_REGION_STOLEN;
	placement->instance = instance;
	placement->is_resident = !IS_ERR_OR_NULL((void *)(unsigned long)pages);
	placement->is_purgeable = placement->is_resident &&
				  (advice & MADVISE_MASK) == I915_MADV_DONTNEED;
}

const void *i915_trace_i915_mapped_object(const void *private)
{
	return i915_trace_peek_pointer(private, I915_TRACE_OFFSET_MAPPING_OBJECT);
}
