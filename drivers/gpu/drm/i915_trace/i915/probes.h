/* SPDX-License-Identifier: GPL-2.0 OR MIT */
#ifndef I915_TRACE_I915_PROBES_H
#define I915_TRACE_I915_PROBES_H

#include "../drm/fence.h"
#include "members.h"

#define I915_TRACE_AT(name) .target = I915_TRACE_TARGET_##name

extern const struct i915_trace_probe i915_trace_object_probes[];
extern const struct i915_trace_probe i915_trace_request_probes[];
extern const struct i915_trace_probe i915_trace_runtime_probes[];
extern struct i915_trace_owner i915_trace_i915_owners[I915_TRACE_OWNER_SLOTS];

struct i915_trace_site i915_trace_request_site(struct dma_fence *fence);
const char *i915_trace_request_probes_reset(bool present);

#endif
