/* SPDX-License-Identifier: GPL-2.0 OR MIT */
#ifndef I915_TRACE_DISPLAY_H
#define I915_TRACE_DISPLAY_H

#include "../core/driver.h"

extern const struct i915_trace_probe i915_trace_display_probes[];

/*
 * For a driver's probe on dma_resv_add_fence(). A buffer is of interest if it is
 * shared, or if @is_framebuffer, which may be NULL, says so.
 */
void i915_trace_emit_access(struct pt_regs *regs, const struct i915_trace_build *build,
			    bool (*is_framebuffer)(const void *obj));

#endif
