/* SPDX-License-Identifier: GPL-2.0 OR MIT */
#ifndef I915_TRACE_DRIVER_H
#define I915_TRACE_DRIVER_H

#include <linux/types.h>

#define I915_TRACE_BUILD_ID_MAX 32

int i915_trace_driver_init(void);
void i915_trace_driver_exit(void);

bool i915_trace_driver_is_build(const u8 *id, size_t size);
bool i915_trace_driver_may_own(const void *address);

#endif
