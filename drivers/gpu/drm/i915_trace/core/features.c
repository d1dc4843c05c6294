// SPDX-License-Identifier: GPL-2.0 OR MIT
/*
 * Not part of the module. Kbuild compiles this once for each TRY_NAME below, and
 * defines HAVE_NAME in features.h if that works. Distributions backport, so a
 * kernel's version says nothing of what it has.
 */

#ifdef TRY_DMA_FENCE_ENABLE_SIGNALING
#include <linux/dma-fence.h>
static typeof(dma_fence_enable_signaling) *tried __maybe_unused;
#endif

#ifdef TRY_DRM_ATOMIC_COMMIT
#include <drm/drm_atomic.h>
static_assert(sizeof(struct drm_atomic_commit));
#endif

#ifdef TRY_HRTIMER_SETUP
#include <linux/hrtimer.h>
static typeof(hrtimer_setup) *tried __maybe_unused;
#endif

#ifdef TRY_LINUX_HEX_H
#include <linux/hex.h>
#endif

#ifdef TRY_LINUX_UNALIGNED_H
#include <linux/unaligned.h>
#endif

#ifdef TRY_MODULE_MEMORY
#include <linux/module.h>
static_assert(sizeof_field(struct module, mem[MOD_RODATA]));
#endif
