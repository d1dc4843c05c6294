/* SPDX-License-Identifier: MIT */
/* The rows that every driver's table of probe targets has. See i915_trace_targets.h. */
#ifndef _UAPI_I915_TRACE_DRM_H_
#define _UAPI_I915_TRACE_DRM_H_

/* clang-format off */

#define __I915_TRACE_SYNCOBJ_TARGET(T, name) \
	T(name, SHARED_FUNCTION, FENCE_WAIT, 0, \
	  "s32 (struct drm_device *, void *, struct drm_file *)")
#define __I915_TRACE_CALLBACK_TARGET(T, name) \
	T(name, SHARED_FUNCTION, FENCE_WAIT, 0, "void (struct dma_fence *, struct dma_fence_cb *)")

/* They come first in a table, so that their ids are the same for every driver. */
#define I915_TRACE_DRM_TARGETS(T) \
	T(sched_switch, TRACEPOINT, FENCE_WAIT, 0, \
	  "void (bool, struct task_struct *, struct task_struct *, u32)") \
	T(sched_waking, TRACEPOINT, FENCE_WAIT, 0, "void (struct task_struct *)") \
	T(dma_fence_add_callback, SHARED_FUNCTION, FENCE_WAIT, 0, \
	  "s32 (struct dma_fence *, struct dma_fence_cb *, other *)") \
	__I915_TRACE_SYNCOBJ_TARGET(T, drm_syncobj_wait_ioctl) \
	__I915_TRACE_SYNCOBJ_TARGET(T, drm_syncobj_timeline_wait_ioctl) \
	__I915_TRACE_CALLBACK_TARGET(T, syncobj_wait_fence_func) \
	__I915_TRACE_CALLBACK_TARGET(T, syncobj_eventfd_entry_fence_func) \
	__I915_TRACE_CALLBACK_TARGET(T, dma_fence_chain_cb) \
	__I915_TRACE_CALLBACK_TARGET(T, fence_check_cb_func) \
	__I915_TRACE_CALLBACK_TARGET(T, dma_buf_poll_cb) \
	T(drm_atomic_helper_swap_state, SHARED_FUNCTION, COMMIT, 0, \
	  "s32 (struct drm_atomic_state *, bool)") \
	T(send_vblank_event, SHARED_FUNCTION, FLIP, 0, \
	  "void (struct drm_device *, struct drm_pending_vblank_event *, u64, s64)") \
	T(drm_crtc_handle_vblank, SHARED_FUNCTION, VBLANK, 0, "bool (struct drm_crtc *)")

/* Each driver has its own row for this, as each knows in its own way what can be shown. */
#define I915_TRACE_ACCESS_TARGET(T, members) \
	T(dma_resv_add_fence, SHARED_FUNCTION, ACCESS, members, \
	  "void (struct dma_resv *, struct dma_fence *, enum { DMA_RESV_USAGE_KERNEL = 0, " \
	  "DMA_RESV_USAGE_WRITE = 1, DMA_RESV_USAGE_READ = 2, DMA_RESV_USAGE_BOOKKEEP = 3 })")

/* R(name, old name): a structure that was only renamed is spelt by its old name. */
#define I915_TRACE_RENAMES(R) \
	R("drm_atomic_commit", "drm_atomic_state") \
	R("i915_frontbuffer",  "intel_frontbuffer")

#define __I915_TRACE_DRM_TARGET_ID(name, ...) I915_TRACE_DRM_TARGET_##name,
enum i915_trace_drm_target_id {
	I915_TRACE_DRM_TARGETS(__I915_TRACE_DRM_TARGET_ID)
};

/* clang-format on */

/* Where a context's saved registers have CTX_TIMESTAMP, in bytes, on every GPU since Broadwell. */
#define I915_TRACE_STATE_TIMESTAMP (0x23 * 4)

/* Sync objects have had eventfds only since Linux 6.6. */
#define I915_TRACE_DRM_OPTIONAL_TARGETS \
	(1ULL << I915_TRACE_DRM_TARGET_syncobj_eventfd_entry_fence_func)

#endif
