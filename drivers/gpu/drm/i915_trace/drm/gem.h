/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* Events about GEM objects. With @blame, an event names the running process. */
#ifndef I915_TRACE_GEM_H
#define I915_TRACE_GEM_H

#include <uapi/drm/i915_trace.h>

void i915_trace_gem_init(void);
u64 i915_trace_opaque_id(const void *pointer);
/* @pointer may be anything, and then so may the result. It is NULL if nothing can be read there. */
const void *i915_trace_drm_of_object(const void *pointer);

void i915_trace_emit_on(const void *drm, struct i915_trace_event *event, bool blame);
void i915_trace_emit_object(const void *obj, struct i915_trace_event *event, bool blame);
void i915_trace_emit_sized(u32 id, const void *obj, bool blame);

#endif
