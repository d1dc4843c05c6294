// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Events about buffers and queues. An xe buffer begins with its TTM and GEM objects. */
#include <drm/drm_gem.h>

#include "../core/reader.h"
#include "../drm/display.h"
#include "../drm/gem.h"
#include "placement.h"
#include "probes.h"

struct xe_bo;
struct xe_exec_queue;
struct xe_vma;

#define TTM_BO_TYPE_KERNEL 1

/* Other drivers use TTM too, and i915 is one of them. */
static bool is_xes(const void *obj)
{
	const struct i915_trace_device *device;
	bool is_xes;

	rcu_read_lock_sched();
	device = i915_trace_device_of_drm(i915_trace_drm_of_object(obj));
	is_xes = device && device->driver->build == &i915_trace_xe_build;
	rcu_read_unlock_sched();
	return is_xes;
}

/* The driver makes its own buffers in whatever task needs them. */
static int on_create(struct kprobe *kp, struct pt_regs *regs)
{
	const void *obj = (const void *)regs_get_kernel_argument(regs, 1);

	if (is_xes(obj))
		i915_trace_emit_sized(I915_TRACE_OBJECT_CREATE, obj,
				      (u32)regs_get_kernel_argument(regs, 2) != TTM_BO_TYPE_KERNEL);
	return 0;
}

static int on_destroy(struct kprobe *kp, struct pt_regs *regs)
{
	i915_trace_emit_sized(I915_TRACE_OBJECT_DESTROY,
			      (const void *)regs_get_kernel_argument(regs, 0), false);
	return 0;
}

static void on_move(void *data, struct xe_bo *bo, u32 to, u32 from, bool lacks_source)
{
	struct i915_trace_event event = { .id = I915_TRACE_OBJECT_MOVE };

	i915_trace_set(&event, I915_TRACE_FIELD_FROM_REGION, i915_trace_xe_region(from));
	i915_trace_set(&event, I915_TRACE_FIELD_TO_REGION, i915_trace_xe_region(to));
	i915_trace_emit_object(bo, &event, true);
}

/* A mapping of a process's own memory has no buffer, and so no event. */
static void emit_mapping(u32 id, const struct xe_vma *vma)
{
	struct i915_trace_event event = { .id = id };

	i915_trace_set(&event, I915_TRACE_FIELD_PAGES, xe_peek(vma, VMA_SIZE) / SZ_4K);
	i915_trace_emit_object(xe_follow(vma, VMA_OBJECT), &event, true);
}

static void on_bind(void *data, struct xe_vma *vma)
{
	emit_mapping(I915_TRACE_OBJECT_BIND, vma);
}

static void on_unbind(void *data, struct xe_vma *vma)
{
	emit_mapping(I915_TRACE_OBJECT_UNBIND, vma);
}

/* TTM asks here where to put each buffer that it evicts. xe's own tracepoint is for few address spaces. */
static int on_evict(struct kprobe *kp, struct pt_regs *regs)
{
	const struct drm_gem_object *obj = (const void *)regs_get_kernel_argument(regs, 0);
	struct i915_trace_event event = { .id = I915_TRACE_EVICT };

	i915_trace_set(&event, I915_TRACE_FIELD_WANTED, obj->size / SZ_4K);
	i915_trace_emit_on(obj->dev, &event, true);
	return 0;
}

/* The driver fills the whole mapping, so this gives its first page. A worker does so for the GPU. */
static void on_gpu_fault(void *data, struct xe_vma *vma)
{
	struct i915_trace_event event = { .id = I915_TRACE_FAULT };

	i915_trace_set(&event, I915_TRACE_FIELD_PAGE, xe_peek(vma, VMA_OFFSET) / SZ_4K);
	i915_trace_set(&event, I915_TRACE_FIELD_BY_GPU, true);
	i915_trace_emit_object(xe_follow(vma, VMA_OBJECT), &event, false);
}

static int on_cpu_fault(struct kprobe *kp, struct pt_regs *regs)
{
	const struct vm_fault *fault = (const struct vm_fault *)regs_get_kernel_argument(regs, 0);
	struct drm_gem_object *obj = fault->vma->vm_private_data;
	struct i915_trace_event event = { .id = I915_TRACE_FAULT };

	if (!is_xes(obj))
		return 0;
	i915_trace_set(&event, I915_TRACE_FIELD_PAGE,
		       fault->pgoff - drm_vma_node_start(&obj->vma_node));
	i915_trace_set(&event, I915_TRACE_FIELD_WRITE, !!(fault->flags & FAULT_FLAG_WRITE));
	i915_trace_emit_object(obj, &event, true);
	return 0;
}

/* A job names no buffers, so its submitter adds its fence to each that is shared, through the dma-buf. */
static int on_add_fence(struct kprobe *kp, struct pt_regs *regs)
{
	i915_trace_emit_access(regs, &i915_trace_xe_build, NULL);
	return 0;
}

static void emit_queue(u32 id, const struct xe_exec_queue *queue)
{
	struct i915_trace_event event = { .id = id, .obj = i915_trace_opaque_id(queue) };

	rcu_read_lock_sched();
	i915_trace_emit(i915_trace_xe_queue_site(queue).device, &event,
			id == I915_TRACE_CONTEXT_CREATE && i915_trace_blame(&event));
	rcu_read_unlock_sched();
}

static void on_queue_create(void *data, struct xe_exec_queue *queue)
{
	emit_queue(I915_TRACE_CONTEXT_CREATE, queue);
}

static void on_queue_destroy(void *data, struct xe_exec_queue *queue)
{
	i915_trace_xe_sample_queue(queue);
	emit_queue(I915_TRACE_CONTEXT_FREE, queue);
}

const struct i915_trace_probe i915_trace_xe_object_probes[] = {
	{ I915_TRACE_XE_AT(ttm_bo_init_reserved), .entry = on_create },
	{ I915_TRACE_XE_AT(xe_ttm_bo_destroy), .entry = on_destroy },
	{ I915_TRACE_XE_AT(xe_bo_move), .tracepoint = on_move },
	{ I915_TRACE_XE_AT(xe_vma_bind), .tracepoint = on_bind },
	{ I915_TRACE_XE_AT(xe_vma_unbind), .tracepoint = on_unbind },
	{ I915_TRACE_XE_AT(xe_evict_flags), .entry = on_evict },
	{ I915_TRACE_XE_AT(xe_vma_pagefault), .tracepoint = on_gpu_fault },
	{ I915_TRACE_XE_AT(ttm_bo_vm_fault_reserved), .entry = on_cpu_fault },
	{ I915_TRACE_XE_AT(dma_resv_add_fence), .entry = on_add_fence },
	{ I915_TRACE_XE_AT(xe_exec_queue_create), .tracepoint = on_queue_create },
	{ I915_TRACE_XE_AT(xe_exec_queue_destroy), .also_serves = I915_TRACE_EVENT(RUNTIME),
	  .tracepoint = on_queue_destroy },
	{},
};
