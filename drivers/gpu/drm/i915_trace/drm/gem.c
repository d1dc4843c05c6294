// SPDX-License-Identifier: GPL-2.0 OR MIT
#include <drm/drm_gem.h>
#include <linux/random.h>
#include <linux/siphash.h>

#include "../core/read.h"
#include "../core/reader.h"
#include "gem.h"

#define SIZE_FIELD_MAX (BIT_ULL(42) - 1)

static siphash_key_t id_key __read_mostly;

void i915_trace_gem_init(void)
{
	get_random_bytes(&id_key, sizeof(id_key));
}

/* 48 bits are enough to be unique, and cannot be mistaken for a kernel address. */
u64 i915_trace_opaque_id(const void *pointer)
{
	return siphash_1u64((unsigned long)pointer, &id_key) >> 16;
}

const void *i915_trace_drm_of_object(const void *pointer)
{
	u64 drm;

	if (!i915_trace_read(pointer + offsetof(struct drm_gem_object, dev), sizeof(void *), &drm))
		return NULL;
	return (const void *)(unsigned long)drm;
}

void i915_trace_emit_on(const void *drm, struct i915_trace_event *event, bool blame)
{
	rcu_read_lock_sched();
	i915_trace_emit(i915_trace_device_of_drm(drm), event, blame && i915_trace_blame(event));
	rcu_read_unlock_sched();
}

/* @obj may have been found through an offset, so it is not trusted. */
void i915_trace_emit_object(const void *obj, struct i915_trace_event *event, bool blame)
{
	const void *drm = i915_trace_drm_of_object(obj);

	if (!drm)
		return;

	event->obj = i915_trace_opaque_id(obj);
	i915_trace_emit_on(drm, event, blame);
}

void i915_trace_emit_sized(u32 id, const void *obj, bool blame)
{
	struct i915_trace_event event = { .id = id };
	u64 size;

	if (i915_trace_read(obj + offsetof(struct drm_gem_object, size), sizeof(size_t), &size))
		i915_trace_set(&event, I915_TRACE_FIELD_SIZE, min_t(u64, size, SIZE_FIELD_MAX));
	i915_trace_emit_object(obj, &event, blame);
}
