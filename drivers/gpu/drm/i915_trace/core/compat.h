/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* What differs between kernels, under the newest names. */
#ifndef I915_TRACE_COMPAT_H
#define I915_TRACE_COMPAT_H

#include <linux/dma-fence.h>
#include <linux/hrtimer.h>
#include <linux/module.h>

#include "features.h"

#ifdef HAVE_LINUX_HEX_H
#include <linux/hex.h>
#endif

#ifdef HAVE_LINUX_UNALIGNED_H
#include <linux/unaligned.h>
#else
#include <asm/unaligned.h>
#endif

#ifndef HAVE_DMA_FENCE_ENABLE_SIGNALING
#define dma_fence_enable_signaling dma_fence_enable_sw_signaling
#endif

#ifndef HAVE_HRTIMER_SETUP
static inline void hrtimer_setup(struct hrtimer *timer,
				 enum hrtimer_restart (*function)(struct hrtimer *),
				 clockid_t clock, enum hrtimer_mode mode)
{
	hrtimer_init(timer, clock, mode);
	timer->function = function;
}
#endif

/* Needs RCU-sched. Newer kernels may take a fence's ops away once it has signalled. */
static inline const struct dma_fence_ops *i915_trace_fence_ops(const struct dma_fence *fence)
{
	return (__force const struct dma_fence_ops *)READ_ONCE(fence->ops);
}

static inline const void *i915_trace_module_rodata(const struct module *mod, size_t *size)
{
#ifdef HAVE_MODULE_MEMORY
	*size = mod->mem[MOD_RODATA].size;
	return mod->mem[MOD_RODATA].base;
#else
	*size = mod->core_layout.ro_size - mod->core_layout.text_size;
	return mod->core_layout.base + mod->core_layout.text_size;
#endif
}

#endif
