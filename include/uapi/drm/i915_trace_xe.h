/* SPDX-License-Identifier: MIT */
/*
 * xe's table of probe targets, and the members that the probes read.
 * It may gain and lose rows in any release. See i915_trace_targets.h.
 */
#ifndef _UAPI_I915_TRACE_XE_H_
#define _UAPI_I915_TRACE_XE_H_

#include "i915_trace_drm.h"
#include "i915_trace_targets.h"

/* clang-format off */

/* B(structure, public): a pointer to the one is used as a pointer to the other. */
#define I915_TRACE_XE_BASES(B) \
	B("xe_device",         "drm_device") \
	B("xe_bo",             "drm_gem_object") \
	B("ttm_buffer_object", "drm_gem_object") \
	B("xe_sched_job",      "drm_sched_job")

#define __I915_TRACE_XE_CLASSES \
	"enum { XE_ENGINE_CLASS_RENDER = 0, XE_ENGINE_CLASS_VIDEO_DECODE = 1, " \
	"XE_ENGINE_CLASS_VIDEO_ENHANCE = 2, XE_ENGINE_CLASS_COPY = 3, XE_ENGINE_CLASS_OTHER = 4, " \
	"XE_ENGINE_CLASS_COMPUTE = 5, XE_ENGINE_CLASS_MAX = 6 }"
#define __I915_TRACE_XE_PRIORITIES \
	"enum { XE_EXEC_QUEUE_PRIORITY_UNSET = -2, XE_EXEC_QUEUE_PRIORITY_LOW = 0, " \
	"XE_EXEC_QUEUE_PRIORITY_NORMAL = 1, XE_EXEC_QUEUE_PRIORITY_HIGH = 2, " \
	"XE_EXEC_QUEUE_PRIORITY_KERNEL = 3, XE_EXEC_QUEUE_PRIORITY_COUNT = 4 }"

/*
 * M(NAME, structure, member, size, type): what the module's "xe_offsets" parameter
 * may give. A size of 0 is for a member whose address alone is used.
 */
#define I915_TRACE_XE_MEMBERS(M) \
	M(JOB_QUEUE,        "xe_sched_job",      "q",              8, "struct xe_exec_queue *") \
	M(JOB_FENCES,       "xe_sched_job",      "drm.s_fence",    8, "struct drm_sched_fence *") \
	M(FENCES_SCHEDULED, "drm_sched_fence",   "scheduled",      0, "struct dma_fence") \
	M(FENCES_FINISHED,  "drm_sched_fence",   "finished",       0, "struct dma_fence") \
	M(FENCES_SCHEDULER, "drm_sched_fence",   "sched",       8, "struct drm_gpu_scheduler *") \
	M(SCHEDULER_OPS,    "drm_gpu_scheduler", "ops",      8, "struct drm_sched_backend_ops *") \
	M(OPS_RUN,          "drm_sched_backend_ops", "run_job",    8, "other *") \
	M(ENTITY_CONTEXT,   "drm_sched_entity",  "fence_context",  8, "u64") \
	M(GUC_SCHEDULER,    "xe_guc_exec_queue", "sched.base",     0, "struct drm_gpu_scheduler") \
	M(GUC_QUEUE,        "xe_guc_exec_queue", "q",              8, "struct xe_exec_queue *") \
	M(GUC_STATE,        "xe_guc_exec_queue", "state.counter",  4, "s32") \
	M(QUEUE_GUC,        "xe_exec_queue",     "guc",         8, "struct xe_guc_exec_queue *") \
	M(QUEUE_USERS,      "xe_exec_queue", "refcount.refcount.refs.counter", 4, "s32") \
	M(QUEUE_GT,         "xe_exec_queue",     "gt",             8, "struct xe_gt *") \
	M(QUEUE_CLASS,      "xe_exec_queue",     "class",          4, __I915_TRACE_XE_CLASSES) \
	M(QUEUE_INSTANCES,  "xe_exec_queue",     "logical_mask",   4, "u32") \
	M(QUEUE_WIDTH,      "xe_exec_queue",     "width",          2, "u16") \
	M(QUEUE_FLAGS,      "xe_exec_queue",     "flags",          8, "u64") \
	M(QUEUE_VM,         "xe_exec_queue",     "vm",             8, "struct xe_vm *") \
	M(QUEUE_ENTITY,     "xe_exec_queue",     "entity",         8, "struct drm_sched_entity *") \
	M(QUEUE_PRIORITY,   "xe_exec_queue", "sched_props.priority", 4, __I915_TRACE_XE_PRIORITIES) \
	M(QUEUE_CONTEXTS,   "xe_exec_queue",     "lrc",            8, "array") \
	M(CONTEXT_BUFFER,   "xe_lrc",            "bo",             8, "struct xe_bo *") \
	M(CONTEXT_RING,     "xe_lrc",            "ring.size",      4, "u32") \
	M(BUFFER_MAP,       "xe_bo",             "vmap.vaddr",     8, "void *") \
	M(VM_FLAGS,         "xe_vm",             "flags",          8, "u64") \
	M(GT_TILE,          "xe_gt",             "tile",           8, "struct xe_tile *") \
	M(GT_CLOCK_HZ,      "xe_gt",             "info.reference_clock", 4, "u32") \
	M(TILE_DEVICE,      "xe_tile",           "xe",             8, "struct xe_device *") \
	M(VMA_OBJECT,       "xe_vma",            "gpuva.gem.obj",  8, "struct drm_gem_object *") \
	M(VMA_OFFSET,       "xe_vma",            "gpuva.gem.offset", 8, "u64") \
	M(VMA_SIZE,         "xe_vma",            "gpuva.va.range", 8, "u64") \
	M(BUFFER_RESOURCE,  "xe_bo",             "ttm.resource",   8, "struct ttm_resource *") \
	M(BUFFER_PAGES,     "xe_bo",             "ttm.ttm",        8, "struct ttm_tt *") \
	M(BUFFER_ADVICE,    "xe_bo",             "purgeable.state", 4, "u32") \
	M(RESOURCE_TYPE,    "ttm_resource",      "mem_type",       4, "u32") \
	M(PAGES_FLAGS,      "ttm_tt",            "page_flags",     4, "u32")

#define __I915_TRACE_XE_MEMBER_ID(name, ...) I915_TRACE_XE_##name,
enum i915_trace_xe_member {
	I915_TRACE_XE_MEMBERS(__I915_TRACE_XE_MEMBER_ID)
	I915_TRACE_XE_MEMBER_COUNT
};

#define I915_TRACE_XE_M(name) (1UL << I915_TRACE_XE_##name)
#define I915_TRACE_XE_M_DEVICE \
	(I915_TRACE_XE_M(QUEUE_GT) | I915_TRACE_XE_M(GT_TILE) | I915_TRACE_XE_M(TILE_DEVICE))
#define I915_TRACE_XE_M_ENGINE \
	(I915_TRACE_XE_M(QUEUE_CLASS) | I915_TRACE_XE_M(QUEUE_INSTANCES) | \
	 I915_TRACE_XE_M(QUEUE_WIDTH))
#define I915_TRACE_XE_M_QUEUE \
	(I915_TRACE_XE_M_DEVICE | I915_TRACE_XE_M(QUEUE_FLAGS) | I915_TRACE_XE_M(QUEUE_VM) | \
	 I915_TRACE_XE_M(VM_FLAGS))
#define I915_TRACE_XE_M_JOB \
	(I915_TRACE_XE_M_QUEUE | I915_TRACE_XE_M(JOB_QUEUE) | I915_TRACE_XE_M(JOB_FENCES) | \
	 I915_TRACE_XE_M(FENCES_FINISHED))
#define I915_TRACE_XE_M_FENCE \
	(I915_TRACE_XE_M_QUEUE | I915_TRACE_XE_M(FENCES_SCHEDULED) | \
	 I915_TRACE_XE_M(FENCES_FINISHED) | I915_TRACE_XE_M(FENCES_SCHEDULER) | \
	 I915_TRACE_XE_M(SCHEDULER_OPS) | I915_TRACE_XE_M(OPS_RUN) | \
	 I915_TRACE_XE_M(GUC_SCHEDULER) | I915_TRACE_XE_M(GUC_QUEUE))
#define I915_TRACE_XE_M_RUNTIME \
	(I915_TRACE_XE_M_DEVICE | I915_TRACE_XE_M(QUEUE_ENTITY) | I915_TRACE_XE_M(QUEUE_USERS) | \
	 I915_TRACE_XE_M(ENTITY_CONTEXT) | I915_TRACE_XE_M(QUEUE_CONTEXTS) | \
	 I915_TRACE_XE_M(CONTEXT_BUFFER) | I915_TRACE_XE_M(CONTEXT_RING) | \
	 I915_TRACE_XE_M(BUFFER_MAP) | I915_TRACE_XE_M(GT_CLOCK_HZ))
#define I915_TRACE_XE_M_VMA \
	(I915_TRACE_XE_M(VMA_OBJECT) | I915_TRACE_XE_M(VMA_OFFSET) | I915_TRACE_XE_M(VMA_SIZE))

#define __I915_TRACE_XE_JOB_TARGET(T, name, event, members) \
	T(name, TRACEPOINT, event, I915_TRACE_XE_M_JOB | (members), "void (struct xe_sched_job *)")
#define __I915_TRACE_XE_FENCE_TARGET(T, name, event) \
	T(name, TRACEPOINT, event, I915_TRACE_XE_M_FENCE, "void (struct dma_fence *)")
#define __I915_TRACE_XE_QUEUE_TARGET(T, name, event) \
	T(name, TRACEPOINT, event, I915_TRACE_XE_M_DEVICE, "void (struct xe_exec_queue *)")
#define __I915_TRACE_XE_VMA_TARGET(T, name, event) \
	T(name, TRACEPOINT, event, I915_TRACE_XE_M_VMA, "void (struct xe_vma *)")

/* As I915_TRACE_TARGETS. */
#define I915_TRACE_XE_TARGETS(T) \
	I915_TRACE_DRM_TARGETS(T) \
	I915_TRACE_ACCESS_TARGET(T, 0) \
	__I915_TRACE_XE_JOB_TARGET(T, xe_sched_job_exec, SUBMIT, 0) \
	T(xe_sched_job_push, FUNCTION, DEPENDENCY, \
	  I915_TRACE_XE_M_JOB | I915_TRACE_XE_M_FENCE, \
	  "void (struct xe_sched_job *)") \
	__I915_TRACE_XE_JOB_TARGET(T, xe_sched_job_run, HANDOVER, 0) \
	__I915_TRACE_XE_FENCE_TARGET(T, dma_fence_signaled, COMPLETE) \
	__I915_TRACE_XE_JOB_TARGET(T, xe_sched_job_free, RETIRE, 0) \
	__I915_TRACE_XE_JOB_TARGET(T, xe_sched_job_timedout, RESET, \
				   I915_TRACE_XE_M(QUEUE_GUC) | I915_TRACE_XE_M(GUC_STATE)) \
	__I915_TRACE_XE_JOB_TARGET(T, xe_sched_job_ban, RESET, 0) \
	T(xe_exec_queue_update_run_ticks, FUNCTION, RUNTIME, I915_TRACE_XE_M_RUNTIME, \
	  "void (struct xe_exec_queue *)") \
	__I915_TRACE_XE_FENCE_TARGET(T, dma_fence_wait_end, WAIT_END) \
	__I915_TRACE_XE_FENCE_TARGET(T, dma_fence_wait_start, WAIT_BEGIN) \
	T(xe_wait_user_fence_ioctl, FUNCTION, FENCE_WAIT, I915_TRACE_XE_M_FENCE, \
	  "s32 (struct drm_device *, void *, struct drm_file *)") \
	__I915_TRACE_XE_QUEUE_TARGET(T, xe_exec_queue_create, CONTEXT_CREATE) \
	__I915_TRACE_XE_QUEUE_TARGET(T, xe_exec_queue_destroy, CONTEXT_FREE) \
	T(ttm_bo_init_reserved, SHARED_FUNCTION, OBJECT_CREATE, 0, \
	  "s32 (struct ttm_device *, struct ttm_buffer_object *, " \
	  "enum { ttm_bo_type_device = 0, ttm_bo_type_kernel = 1, ttm_bo_type_sg = 2 }, " \
	  "struct ttm_placement *, u32, struct ttm_operation_ctx *, struct sg_table *, " \
	  "struct dma_resv *, other *)") \
	T(xe_ttm_bo_destroy, FUNCTION, OBJECT_DESTROY, 0, "void (struct ttm_buffer_object *)") \
	T(xe_bo_move, TRACEPOINT, OBJECT_MOVE, 0, "void (struct xe_bo *, u32, u32, bool)") \
	__I915_TRACE_XE_VMA_TARGET(T, xe_vma_bind, OBJECT_BIND) \
	__I915_TRACE_XE_VMA_TARGET(T, xe_vma_unbind, OBJECT_UNBIND) \
	T(xe_evict_flags, FUNCTION, EVICT, 0, \
	  "void (struct ttm_buffer_object *, struct ttm_placement *)") \
	__I915_TRACE_XE_VMA_TARGET(T, xe_vma_pagefault, FAULT) \
	T(ttm_bo_vm_fault_reserved, SHARED_FUNCTION, FAULT, 0, \
	  "u32 (struct vm_fault *, struct pgprot, u64)")

#define __I915_TRACE_XE_TARGET_ID(name, ...) I915_TRACE_XE_TARGET_##name,
enum i915_trace_xe_target_id {
	I915_TRACE_XE_TARGETS(__I915_TRACE_XE_TARGET_ID)
	I915_TRACE_XE_TARGET_COUNT
};

/* clang-format on */

/* Of xe's own headers. BTF has no macros, so these cannot be checked. */
#define I915_TRACE_XE_QUEUE_IS_KERNELS (1 << 0)
#define I915_TRACE_XE_QUEUE_BINDS      (1 << 2)
#define I915_TRACE_XE_VM_RUNS_LONG     (1 << 1)
#define I915_TRACE_XE_STATE_KILLED     (1 << 7)
/* A context's buffer has its ring, a status page, and then its registers. */
#define I915_TRACE_XE_TIMESTAMP(ring_size) ((ring_size) + 4096 + I915_TRACE_STATE_TIMESTAMP)

/* Newer kernels save 1 while the context is on an engine. A card that is being reset reads as ones. */
static inline int i915_trace_xe_is_counter(__u32 ticks)
{
	return ticks != 1 && ticks != ~0U;
}

/* @instances has a bit for each engine of the class that the queue may start on. */
static inline __u32 i915_trace_xe_engine(__u32 class, __u32 instances, __u32 width)
{
	static const __u8 classes[] = { 0, 2, 3, 1, I915_TRACE_CLASS_OTHER, 4 };

	if (class >= sizeof(classes) || !instances)
		return 0;
	return I915_TRACE_ENGINE(classes[class], width > 1 || (instances & (instances - 1)) ?
							 I915_TRACE_INSTANCE_VIRTUAL :
							 __builtin_ctz(instances));
}

/* Returns an enum i915_trace_job, or 0. @vm_flags is 0 for a queue that has no address space. */
static inline __u32 i915_trace_xe_job(__u64 queue_flags, __u64 vm_flags)
{
	if (queue_flags & I915_TRACE_XE_QUEUE_BINDS)
		return I915_TRACE_JOB_BIND;
	if (queue_flags & I915_TRACE_XE_QUEUE_IS_KERNELS)
		return I915_TRACE_JOB_KERNEL;
	return vm_flags & I915_TRACE_XE_VM_RUNS_LONG ? I915_TRACE_JOB_LONG_RUNNING : 0;
}

#endif
