/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* Samples of the counter in which the hardware adds up a context's time on its engine. */
#ifndef I915_TRACE_I915_RUNTIME_H
#define I915_TRACE_I915_RUNTIME_H

#include <linux/dma-fence.h>

#include "../core/device.h"

void __i915_trace_sample_runtime(struct i915_trace_device *device, const struct dma_fence *request);

/* @device may be NULL. Needs RCU-sched. */
static __always_inline void i915_trace_sample_runtime(struct i915_trace_device *device,
						      const struct dma_fence *request)
{
	if (device && READ_ONCE(device->samples_runtime))
		__i915_trace_sample_runtime(device, request);
}

#endif
