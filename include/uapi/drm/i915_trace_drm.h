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
	__I915_TRACE_CALLBACK_TARGET(T, dma_buf_poll_cb)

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
