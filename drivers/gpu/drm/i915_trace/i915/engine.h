/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* Which device and engine a request is on. Whatever gives a device needs RCU-sched. */
#ifndef I915_TRACE_I915_ENGINE_H
#define I915_TRACE_I915_ENGINE_H

#include <linux/dma-fence.h>
#include <linux/hash.h>

#include "../core/device.h"
#include "members.h"

#define I915_TRACE_ENGINE_ID_BITS 10

u32 i915_trace_engine_id(const void *engine);
struct i915_trace_device *i915_trace_device_of_request(struct dma_fence *fence);
struct i915_trace_site i915_trace_site_find(struct dma_fence *fence);
struct i915_trace_site i915_trace_site_learn(struct dma_fence *fence, const void *engine);

static __always_inline const void *i915_trace_engine_of(const void *request)
{
	return i915_trace_peek_pointer(request, I915_TRACE_OFFSET_REQUEST_ENGINE);
}

/* A slot has an engine's address above its id. */
static __always_inline u64 *i915_trace_engine_slot(struct i915_trace_device *device,
						   const void *engine)
{
	return &device->engines[hash_32((unsigned long)engine, I915_TRACE_ENGINE_BITS)];
}

static __always_inline u64 i915_trace_engine_key(const void *engine)
{
	return (u64)(unsigned long)engine << I915_TRACE_ENGINE_ID_BITS;
}

/* For a request that is not yet retired. Remembering engines saves a sixth of a probe. */
static __always_inline struct i915_trace_site i915_trace_site_of(struct dma_fence *fence)
{
	const void *engine = i915_trace_engine_of(fence);
	struct i915_trace_device *device;

	list_for_each_entry_rcu(device, &i915_trace_devices, link) {
		u64 id = READ_ONCE(*i915_trace_engine_slot(device, engine)) ^
			 i915_trace_engine_key(engine);

		if (likely(id && id < BIT(I915_TRACE_ENGINE_ID_BITS)))
			return (struct i915_trace_site){ device, id };
	}
	return i915_trace_site_learn(fence, engine);
}

#endif
