/* SPDX-License-Identifier: GPL-2.0 OR MIT */
#ifndef I915_TRACE_DRIVER_H
#define I915_TRACE_DRIVER_H

#include <linux/types.h>

#define I915_TRACE_BUILD_ID_MAX 32

/* What names a function of the driver's to a kprobe. */
#if IS_MODULE(CONFIG_DRM_I915)
#define I915_TRACE_SYMBOL(name) "i915:" name
#else
#define I915_TRACE_SYMBOL(name) name
#endif

struct dma_fence;

int i915_trace_driver_init(void);
void i915_trace_driver_exit(void);

bool i915_trace_driver_is_build(const u8 *id, size_t size);
bool i915_trace_driver_may_own(const void *address);
bool i915_trace_driver_is_request(const struct dma_fence *fence);

#endif
