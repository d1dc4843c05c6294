/* SPDX-License-Identifier: GPL-2.0 OR MIT */
#ifndef I915_TRACE_XE_PLACEMENT_H
#define I915_TRACE_XE_PLACEMENT_H

#include "../drm/inventory.h"

/* @placement is one of TTM's. */
enum i915_trace_region i915_trace_xe_region(u32 placement);
void i915_trace_xe_locate(const struct drm_gem_object *obj, struct i915_trace_placement *placement);

#endif
