/* SPDX-License-Identifier: GPL-2.0 OR MIT */
#ifndef I915_TRACE_XE_PROBES_H
#define I915_TRACE_XE_PROBES_H

#include "../drm/fence.h"
#include "queue.h"

/* Nothing of xe's can be read without offsets, so each probe needs its BTF. */
#define I915_TRACE_XE_AT(name) .target = I915_TRACE_XE_TARGET_##name, .needs_check = true

extern const struct i915_trace_probe i915_trace_xe_job_probes[];
extern const struct i915_trace_probe i915_trace_xe_object_probes[];
extern const struct i915_trace_probe i915_trace_xe_wait_probes[];
extern struct i915_trace_owner i915_trace_xe_owners[I915_TRACE_OWNER_SLOTS];

void i915_trace_xe_sample_queue(const void *queue);

#endif
