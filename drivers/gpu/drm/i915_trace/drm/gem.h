/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* Events about GEM objects. With @blame, an event names the running process. */
#ifndef I915_TRACE_GEM_H
#define I915_TRACE_GEM_H

#include <uapi/drm/i915_trace.h>

void i915_trace_gem_init(void);
u64 i915_trace_opaque_id(const void *pointer);
/* @pointer may be anything. */
bool i915_trace_is_object_of(const void *pointer, const void *drm);

void i915_trace_emit_on(const void *drm, struct i915_trace_event *event, bool blame);
void i915_trace_emit_object(const void *obj, struct i915_trace_event *event, bool blame);
void i915_trace_emit_sized(u32 id, const void *obj, bool blame);

#endif
