/* SPDX-License-Identifier: MIT */
/*
 * What kprobe events need of a kernel beyond the module's tables, in the same form. The module
 * has the public structures from the kernel's headers, and can read a fence of any kind.
 */
#ifndef DEVICE_FETCHED_H
#define DEVICE_FETCHED_H

#include <uapi/drm/i915_trace_i915.h>
#include <uapi/drm/i915_trace_xe.h>

/* clang-format off */

/* M(NAME, structure, member, type). With no member, it stands for the structure's size. */
#define FETCHED_MEMBERS(M) \
	M(FENCE_CONTEXT,  "dma_fence",          "context", "u64") \
	M(FENCE_SEQNO,    "dma_fence",          "seqno",   "u64") \
	M(FENCE_FLAGS,    "dma_fence",          "flags",   "u64") \
	M(ARRAY_CB_ARRAY, "dma_fence_array_cb", "array",   "struct dma_fence_array *") \
	M(CHAIN_CB,       "dma_fence_chain",    "cb",      "struct dma_fence_cb") \
	M(DRM_PRIMARY,    "drm_device",         "primary", "struct drm_minor *") \
	M(MINOR_INDEX,    "drm_minor",          "index",   "s32") \
	M(OBJECT_DEVICE,  "drm_gem_object",     "dev",     "struct drm_device *") \
	M(OBJECT_SIZE,    "drm_gem_object",     "size",    "u64") \
	M(REQUEST_SCHED,  "i915_request",       "sched",   "struct i915_sched_node") \
	M(OBJECT_RESV,    "drm_gem_object",     "resv",    "struct dma_resv *") \
	M(OBJECT_OWN_RESV, "drm_gem_object",    "_resv",   "struct dma_resv") \
	M(OBJECT_DMA_BUF, "drm_gem_object",     "dma_buf", "struct dma_buf *") \
	M(PLANE_INDEX,    "drm_plane",          "index",   "u32") \
	M(PLANE_TYPE,     "drm_plane",          "type", \
	  "enum { DRM_PLANE_TYPE_OVERLAY = 0, DRM_PLANE_TYPE_PRIMARY = 1, DRM_PLANE_TYPE_CURSOR = 2 }") \
	M(PLANE_CRTC,     "drm_plane_state",    "crtc",    "struct drm_crtc *") \
	M(PLANE_FB,       "drm_plane_state",    "fb",      "struct drm_framebuffer *") \
	M(PLANE_FENCE,    "drm_plane_state",    "fence",   "struct dma_fence *") \
	M(PLANE_COMMIT,   "drm_plane_state",    "state",   "struct drm_atomic_state *") \
	M(FB_OBJECTS,     "drm_framebuffer",    "obj",     "array") \
	M(CRTC_DEVICE,    "drm_crtc",           "dev",     "struct drm_device *") \
	M(CRTC_INDEX,     "drm_crtc",           "index",   "u32") \
	M(CRTC_ASYNC,     "drm_crtc_state",     "async_flip", "bool") \
	M(COMMIT_CRTCS,   "drm_atomic_state",   "crtcs",   "struct __drm_crtcs_state *") \
	M(CRTCS_STRIDE,   "__drm_crtcs_state",  "",        "") \
	M(CRTCS_NEW,      "__drm_crtcs_state",  "new_state", "struct drm_crtc_state *") \
	M(SENT_PIPE,      "drm_pending_vblank_event", "pipe", "u32") \
	M(SENT_COMPLETION, "drm_pending_vblank_event", "base.completion", "struct completion *")

#define FETCHED_TARGETS(T) \
	T(dma_fence_array_cb_func, SHARED_FUNCTION, FENCE_WAIT, 0, \
	  "void (struct dma_fence *, struct dma_fence_cb *)") \
	T(i915_sched_node_add_dependency, FUNCTION, DEPENDENCY, 0, \
	  "s32 (struct i915_sched_node *, struct i915_sched_node *, u64)") \
	T(i915_sw_fence_await_dma_fence, FUNCTION, DEPENDENCY, 0, \
	  "s32 (struct i915_sw_fence *, struct dma_fence *, u64, u32)") \
	T(i915_request_retire, FUNCTION, RUNTIME, 0, "bool (struct i915_request *)") \
	T(xe_sched_job_push, FUNCTION, SUBMIT, 0, "void (struct xe_sched_job *)") \
	T(guc_exec_queue_run_job, FUNCTION, HANDOVER, 0, "struct dma_fence * (struct drm_sched_job *)") \
	T(drm_sched_fence_finished, SHARED_FUNCTION, COMPLETE, 0, "void (struct drm_sched_fence *, s32)") \
	T(guc_exec_queue_free_job, FUNCTION, RETIRE, 0, "void (struct drm_sched_job *)") \
	T(xe_sched_job_set_error, FUNCTION, RESET, 0, "void (struct xe_sched_job *, s32)") \
	T(drm_sched_job_add_dependency, SHARED_FUNCTION, DEPENDENCY, 0, \
	  "s32 (struct drm_sched_job *, struct dma_fence *)") \
	T(dma_fence_wait_timeout, SHARED_FUNCTION, WAIT_BEGIN, 0, "s64 (struct dma_fence *, bool, s64)") \
	T(intel_prepare_plane_fb, FUNCTION, COMMIT, 0, "s32 (struct drm_plane *, struct drm_plane_state *)") \
	T(drm_vblank_event, TRACEPOINT, VBLANK, 0, "void (s32, u32, s64, bool)")

#define FETCHED_MEMBER_ID(name, ...) I915_TRACE_OFFSET_##name,
#define FETCHED_TARGET_ID(name, ...) FETCHED_TARGET_##name,

/* One list has i915's rows, then xe's, and then these. */
enum {
	XE_FIRST_MEMBER = I915_TRACE_OFFSET_COUNT,
	BEFORE_FETCHED_MEMBERS = XE_FIRST_MEMBER + I915_TRACE_XE_MEMBER_COUNT - 1,
	FETCHED_MEMBERS(FETCHED_MEMBER_ID)
	MEMBER_COUNT
};

enum {
	XE_FIRST_TARGET = I915_TRACE_TARGET_COUNT,
	BEFORE_FETCHED_TARGETS = XE_FIRST_TARGET + I915_TRACE_XE_TARGET_COUNT - 1,
	FETCHED_TARGETS(FETCHED_TARGET_ID)
	TARGET_COUNT
};

/* clang-format on */

#endif
