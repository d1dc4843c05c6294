// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Where an xe buffer is. It may be moving, so nothing that it points to is trusted. */
#include <drm/ttm/ttm_placement.h>
#include <drm/ttm/ttm_tt.h>

#include "placement.h"
#include "queue.h"

#define TILES_MAX	   2
#define PURGEABLE_DONTNEED 1

enum i915_trace_region i915_trace_xe_region(u32 placement)
{
	if (placement < TTM_PL_VRAM)
		return placement == TTM_PL_TT ? I915_TRACE_REGION_GTT : I915_TRACE_REGION_SYSTEM;
	return placement < TTM_PL_VRAM + TILES_MAX ? I915_TRACE_REGION_VRAM :
						     I915_TRACE_REGION_STOLEN;
}

/* The GTT is system memory that the GPU can reach. Older kernels have no purgeable buffers. */
void i915_trace_xe_locate(const struct drm_gem_object *obj, struct i915_trace_placement *placement)
{
	u32 type = xe_peek(xe_follow(obj, BUFFER_RESOURCE), RESOURCE_TYPE);
	struct ttm_tt pages = { .page_flags = xe_peek(xe_follow(obj, BUFFER_PAGES), PAGES_FLAGS) };

	if (xe_offset(BUFFER_RESOURCE) < 0 || xe_offset(RESOURCE_TYPE) < 0 ||
	    xe_offset(BUFFER_PAGES) < 0 || xe_offset(PAGES_FLAGS) < 0)
		return;

	placement->region = type < TTM_PL_VRAM ? I915_TRACE_REGION_SYSTEM :
						 i915_trace_xe_region(type);
	if (placement->region == I915_TRACE_REGION_VRAM)
		placement->instance = type - TTM_PL_VRAM;
	placement->is_resident = type >= TTM_PL_VRAM || ttm_tt_is_populated(&pages);
	placement->is_purgeable = placement->is_resident &&
				  xe_peek(obj, BUFFER_ADVICE) == PURGEABLE_DONTNEED;
}
