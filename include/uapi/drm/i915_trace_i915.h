/* SPDX-License-Identifier: MIT */
/*
 * i915's table of probe targets, and the types of the members that the probes read.
 * It may gain and lose rows in any release. See i915_trace_targets.h.
 */
#ifndef _UAPI_I915_TRACE_I915_H_
#define _UAPI_I915_TRACE_I915_H_

#include "i915_trace_drm.h"
#include "i915_trace_targets.h"

/* clang-format off */

/* B(structure, public): a pointer to the one is used as a pointer to the other. */
#define I915_TRACE_BASES(B) \
	B("i915_request",        "dma_fence") \
	B("drm_i915_gem_object", "drm_gem_object") \
	B("drm_i915_private",    "drm_device")

/* The type of each member in I915_TRACE_OFFSETS. */
#define I915_TRACE_TYPE_REQUEST_ENGINE      "struct intel_engine_cs *"
#define I915_TRACE_TYPE_REQUEST_SUBMIT      "struct i915_sw_fence"
#define I915_TRACE_TYPE_ENGINE_I915         "struct drm_i915_private *"
#define I915_TRACE_TYPE_ENGINE_CLASS        "u16"
#define I915_TRACE_TYPE_ENGINE_INSTANCE     "u16"
#define I915_TRACE_TYPE_OBJECT_READ_DOMAINS "u16"
#define I915_TRACE_TYPE_OBJECT_WRITE_DOMAIN "u16"
#define I915_TRACE_TYPE_VMA_OBJ             "struct drm_i915_gem_object *"
#define I915_TRACE_TYPE_VMA_FENCE           "struct i915_fence_reg *"
#define I915_TRACE_TYPE_VMA_SIZE            "u64"
#define I915_TRACE_TYPE_FENCE_ID            "s32"
#define I915_TRACE_TYPE_FENCE_TILING        "u32"
#define I915_TRACE_TYPE_VM_I915             "struct drm_i915_private *"
#define I915_TRACE_TYPE_CONTEXT_I915        "struct drm_i915_private *"
#define I915_TRACE_TYPE_REQUEST_HWSP_SEQNO  "u32 *"
#define I915_TRACE_TYPE_OBJECT_PLACEMENTS   "s32"
#define I915_TRACE_TYPE_OBJECT_OPS_NAME     "char *"
#define I915_TRACE_TYPE_REQUEST_CONTEXT     "struct intel_context *"
#define I915_TRACE_TYPE_CONTEXT_GEM         "struct i915_gem_context *"
#define I915_TRACE_TYPE_CONTEXT_PRIORITY    "s32"
#define I915_TRACE_TYPE_CONTEXT_STATE       "u32 *"
#define I915_TRACE_TYPE_CONTEXT_ENGINE      "struct intel_engine_cs *"
#define I915_TRACE_TYPE_CONTEXT_TIMELINE    "struct intel_timeline *"
#define I915_TRACE_TYPE_TIMELINE_CONTEXT    "u64"
#define I915_TRACE_TYPE_ENGINE_GT           "struct intel_gt *"
#define I915_TRACE_TYPE_GT_CLOCK_HZ         "u32"
#define I915_TRACE_TYPE_GT_CLOCK_PERIOD     "u32"
#define I915_TRACE_TYPE_OBJECT_FRONTBUFFER  "struct intel_frontbuffer *"
#define I915_TRACE_TYPE_OBJECT_REGION       "struct intel_memory_region *"
#define I915_TRACE_TYPE_OBJECT_PAGES        "struct sg_table *"
#define I915_TRACE_TYPE_OBJECT_ADVICE       "u32 : 2"
#define I915_TRACE_TYPE_REGION_TYPE         "u16"
#define I915_TRACE_TYPE_REGION_INSTANCE     "u16"
#define I915_TRACE_TYPE_MAPPING_OBJECT      "struct drm_i915_gem_object *"

#define __I915_TRACE_OFFSET_ID(name, ...) I915_TRACE_OFFSET_##name,
enum i915_trace_offset {
	I915_TRACE_OFFSETS(__I915_TRACE_OFFSET_ID)
	I915_TRACE_OFFSET_COUNT
};

#define I915_TRACE_M(name) (1UL << I915_TRACE_OFFSET_##name)
#define I915_TRACE_M_ENGINE \
	(I915_TRACE_M(REQUEST_ENGINE) | I915_TRACE_M(ENGINE_CLASS) | I915_TRACE_M(ENGINE_INSTANCE))
#define I915_TRACE_M_DOMAINS \
	(I915_TRACE_M(VMA_OBJ) | I915_TRACE_M(OBJECT_READ_DOMAINS) | \
	 I915_TRACE_M(OBJECT_WRITE_DOMAIN))
#define I915_TRACE_M_RUNTIME \
	(I915_TRACE_M(REQUEST_CONTEXT) | I915_TRACE_M(CONTEXT_STATE) | \
	 I915_TRACE_M(CONTEXT_ENGINE) | I915_TRACE_M(CONTEXT_TIMELINE) | \
	 I915_TRACE_M(TIMELINE_CONTEXT) | I915_TRACE_M(ENGINE_I915) | I915_TRACE_M(ENGINE_GT) | \
	 I915_TRACE_M(GT_CLOCK_HZ) | I915_TRACE_M(GT_CLOCK_PERIOD))

#define __I915_TRACE_DOMAIN_TARGET(T, name) \
	T(name, FUNCTION, OBJECT_CHANGE_DOMAIN, I915_TRACE_M_DOMAINS, \
	  "s32 (struct drm_i915_gem_object *, bool)")
#define __I915_TRACE_FLUSH_TARGET(T, name) \
	T(name, FUNCTION, FLUSH, 0, "s32 (struct i915_request *, u32)")

/*
 * T(name, KIND, EVENT, members, signature): a place where a probe for EVENT is
 * attached, and the members without which that probe can say nothing.
 */
#define I915_TRACE_TARGETS(T) \
	I915_TRACE_DRM_TARGETS(T) \
	I915_TRACE_ACCESS_TARGET(T, I915_TRACE_M(OBJECT_FRONTBUFFER)) \
	T(i915_gem_object_create, TRACEPOINT, OBJECT_CREATE, 0, \
	  "void (struct drm_i915_gem_object *)") \
	T(i915_gem_object_init, FUNCTION, OBJECT_CREATE, I915_TRACE_M(OBJECT_OPS_NAME), \
	  "void (struct drm_i915_gem_object *, struct drm_i915_gem_object_ops *, " \
	  "struct lock_class_key *, u32)") \
	T(i915_gem_object_destroy, TRACEPOINT, OBJECT_DESTROY, 0, \
	  "void (struct drm_i915_gem_object *)") \
	T(i915_gem_object_fault, TRACEPOINT, FAULT, 0, \
	  "void (struct drm_i915_gem_object *, u64, bool, bool)") \
	T(i915_vma_bind, TRACEPOINT, OBJECT_BIND, I915_TRACE_M(VMA_OBJ), \
	  "void (struct i915_vma *, u32)") \
	T(i915_vma_unbind, TRACEPOINT, OBJECT_UNBIND, I915_TRACE_M(VMA_OBJ), \
	  "void (struct i915_vma *)") \
	T(i915_gem_evict, TRACEPOINT, EVICT, I915_TRACE_M(VM_I915), \
	  "void (struct i915_address_space *, u64, u64, u32)") \
	T(i915_gem_evict_node, TRACEPOINT, EVICT, I915_TRACE_M(VM_I915), \
	  "void (struct i915_address_space *, struct drm_mm_node *, u32)") \
	T(i915_gem_evict_vm, TRACEPOINT, EVICT, I915_TRACE_M(VM_I915), \
	  "void (struct i915_address_space *)") \
	T(i915_gem_shrink, TRACEPOINT, SHRINK, 0, \
	  "void (struct drm_i915_private *, u64, u32)") \
	T(i915_context_create, TRACEPOINT, CONTEXT_CREATE, I915_TRACE_M(CONTEXT_I915), \
	  "void (struct i915_gem_context *)") \
	T(i915_context_free, TRACEPOINT, CONTEXT_FREE, I915_TRACE_M(CONTEXT_I915), \
	  "void (struct i915_gem_context *)") \
	__I915_TRACE_DOMAIN_TARGET(T, i915_gem_object_set_to_cpu_domain) \
	__I915_TRACE_DOMAIN_TARGET(T, i915_gem_object_set_to_gtt_domain) \
	__I915_TRACE_DOMAIN_TARGET(T, i915_gem_object_set_to_wc_domain) \
	T(_i915_vma_move_to_active, FUNCTION, OBJECT_CHANGE_DOMAIN, I915_TRACE_M_DOMAINS, \
	  "s32 (struct i915_vma *, struct i915_request *, struct dma_fence *, u32)") \
	T(__i915_vma_pin_fence, FUNCTION, OBJECT_GET_FENCE, \
	  I915_TRACE_M(VMA_OBJ) | I915_TRACE_M(VMA_FENCE) | I915_TRACE_M(FENCE_ID) | \
	  I915_TRACE_M(FENCE_TILING), \
	  "s32 (struct i915_vma *)") \
	T(i915_request_add, TRACEPOINT, SUBMIT, 0, "void (struct i915_request *)") \
	T(dma_fence_signaled, TRACEPOINT, COMPLETE, 0, "void (struct dma_fence *)") \
	T(i915_request_retire, TRACEPOINT, RETIRE, 0, "void (struct i915_request *)") \
	T(i915_request_wait_begin, TRACEPOINT, WAIT_BEGIN, 0, \
	  "void (struct i915_request *, u32)") \
	T(i915_request_wait_end, TRACEPOINT, WAIT_END, 0, "void (struct i915_request *)") \
	T(submit_notify, FUNCTION, READY, \
	  I915_TRACE_M(REQUEST_SUBMIT) | I915_TRACE_M(REQUEST_ENGINE) | I915_TRACE_M(ENGINE_I915), \
	  "s32 (struct i915_sw_fence *, enum { FENCE_COMPLETE = 0, FENCE_FREE = 1 })") \
	T(i915_request_await_dma_fence, FUNCTION, DEPENDENCY, 0, \
	  "s32 (struct i915_request *, struct dma_fence *)") \
	T(__i915_request_submit, FUNCTION, HANDOVER, 0, "bool (struct i915_request *)") \
	T(__i915_request_unsubmit, FUNCTION, PREEMPT, 0, "void (struct i915_request *)") \
	T(__i915_request_reset, FUNCTION, RESET, 0, "void (struct i915_request *, bool)") \
	T(lrc_unpin, FUNCTION, RUNTIME, I915_TRACE_M_RUNTIME, "void (struct intel_context *)") \
	__I915_TRACE_FLUSH_TARGET(T, gen2_emit_flush) \
	__I915_TRACE_FLUSH_TARGET(T, gen4_emit_flush_rcs) \
	__I915_TRACE_FLUSH_TARGET(T, gen4_emit_flush_vcs) \
	__I915_TRACE_FLUSH_TARGET(T, gen6_emit_flush_rcs) \
	__I915_TRACE_FLUSH_TARGET(T, gen6_emit_flush_vcs) \
	__I915_TRACE_FLUSH_TARGET(T, gen6_emit_flush_xcs) \
	__I915_TRACE_FLUSH_TARGET(T, gen7_emit_flush_rcs) \
	__I915_TRACE_FLUSH_TARGET(T, gen8_emit_flush_rcs) \
	__I915_TRACE_FLUSH_TARGET(T, gen8_emit_flush_xcs) \
	__I915_TRACE_FLUSH_TARGET(T, gen11_emit_flush_rcs) \
	__I915_TRACE_FLUSH_TARGET(T, gen12_emit_flush_rcs) \
	__I915_TRACE_FLUSH_TARGET(T, gen12_emit_flush_xcs)

#define __I915_TRACE_TARGET_ID(name, ...) I915_TRACE_TARGET_##name,
enum i915_trace_target_id {
	I915_TRACE_TARGETS(__I915_TRACE_TARGET_ID)
	I915_TRACE_TARGET_COUNT
};

/* clang-format on */

/* The rate of that counter. On Ice Lake it is not the GT's, and the driver keeps only its period. */
static inline __u32 i915_trace_runtime_khz(__u32 gt_hz, __u32 period_ns)
{
	if (!period_ns)
		return 0;
	return gt_hz && 1000000000 / gt_hz == period_ns ? gt_hz / 1000 : 1000000 / period_ns;
}

/* Their events go on without these, and then leave out only what these alone would show. */
#define I915_TRACE_OPTIONAL_TARGETS \
	(I915_TRACE_DRM_OPTIONAL_TARGETS | 1ULL << I915_TRACE_TARGET_i915_gem_object_init)

#endif
