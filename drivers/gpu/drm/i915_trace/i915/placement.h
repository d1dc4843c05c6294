/* SPDX-License-Identifier: GPL-2.0 OR MIT */
#ifndef I915_TRACE_I915_PLACEMENT_H
#define I915_TRACE_I915_PLACEMENT_H

#include "../drm/inventory.h"

void i915_trace_i915_locate(const struct drm_gem_object *obj,
			    struct i915_trace_placement *placement);
const void *i915_trace_i915_mapped_object(const void *private);

#endif
