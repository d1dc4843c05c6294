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

/* M(NAME, structure, member, type) */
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
	M(REQUEST_SCHED,  "i915_request",       "sched",   "struct i915_sched_node")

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
	T(dma_fence_wait_timeout, SHARED_FUNCTION, WAIT_BEGIN, 0, "s64 (struct dma_fence *, bool, s64)")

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
