// SPDX-License-Identifier: GPL-2.0 OR MIT
#include "engine.h"

#include "../core/compat.h"

struct i915_trace_build i915_trace_i915_build;

u32 i915_trace_engine_id(const void *engine)
{
	u64 class, instance;

	if (!i915_trace_peek(engine, I915_TRACE_OFFSET_ENGINE_CLASS, &class) ||
	    !i915_trace_peek(engine, I915_TRACE_OFFSET_ENGINE_INSTANCE, &instance))
		return 0;

	return I915_TRACE_ENGINE(min_t(u32, class, I915_TRACE_CLASS_OTHER),
				 min_t(u32, instance, I915_TRACE_INSTANCE_VIRTUAL));
}

/* For a request, the "driver name" is the very string that names its PCI device. */
struct i915_trace_device *i915_trace_device_of_request(struct dma_fence *fence)
{
	const struct dma_fence_ops *ops = i915_trace_fence_ops(fence);

	if (likely(ops))
		return i915_trace_device_of_name(ops->get_driver_name(fence));

	return i915_trace_device_of_drm(i915_trace_peek_pointer(i915_trace_engine_of(fence),
								I915_TRACE_OFFSET_ENGINE_I915));
}

/* For any of i915's fences, even a request that has outlasted its engine. */
struct i915_trace_site i915_trace_site_find(struct dma_fence *fence)
{
	struct i915_trace_site site = { i915_trace_device_of_request(fence) };

	if (site.device)
		site.engine_id = i915_trace_engine_id(i915_trace_engine_of(fence));
	return site;
}

/* A real engine lasts as long as its device. A load-balanced one's address is soon another's. */
struct i915_trace_site i915_trace_site_learn(struct dma_fence *fence, const void *engine)
{
	struct i915_trace_device *device = i915_trace_device_of_request(fence);
	u32 id = i915_trace_engine_id(engine);

	if (device && id && I915_TRACE_ENGINE_INSTANCE(id) != I915_TRACE_INSTANCE_VIRTUAL)
		WRITE_ONCE(*i915_trace_engine_slot(device, engine),
			   i915_trace_engine_key(engine) | id);
	return (struct i915_trace_site){ device, id };
}
