// SPDX-License-Identifier: GPL-2.0 OR MIT
#include "queue.h"

#include "../core/compat.h"

#define NAMER  "drm_sched_fence_get_driver_name"
#define RUNNER "guc_exec_queue_run_job"

struct i915_trace_build i915_trace_xe_build;

static unsigned long fence_namer; /* the get_driver_name() of the scheduler's fences */
static unsigned long job_runner; /* the run_job() of the schedulers that feed the GuC */

const char *i915_trace_xe_changed(bool present)
{
	fence_namer = present ? i915_trace_find_function(NAMER) : 0;
	job_runner = present ? i915_trace_find_function(RUNNER) : 0;
	return !fence_namer ? NAMER : !job_runner ? RUNNER : NULL;
}

/* Only a job's second fence has, just before it, one of the context below with its own seqno. */
static const void *scheduler_of(const struct dma_fence *fence)
{
	const struct dma_fence_ops *ops = i915_trace_fence_ops(fence);
	const void *fences = (const void *)fence - xe_offset(FENCES_FINISHED);
	const struct dma_fence *scheduled = fences + xe_offset(FENCES_SCHEDULED);
	u64 context, seqno;

	if (!ops || !i915_trace_is_function((unsigned long)ops->get_driver_name, fence_namer) ||
	    !i915_trace_read(&scheduled->context, sizeof(context), &context) ||
	    !i915_trace_read(&scheduled->seqno, sizeof(seqno), &seqno) ||
	    context + 1 != fence->context || seqno != fence->seqno)
		return NULL;
	return xe_follow(fences, FENCES_SCHEDULER);
}

const void *i915_trace_xe_queue_of(const struct dma_fence *fence)
{
	const void *scheduler = scheduler_of(fence);

	if (!scheduler ||
	    !i915_trace_is_function(xe_peek(xe_follow(scheduler, SCHEDULER_OPS), OPS_RUN),
				    job_runner))
		return NULL;
	return xe_follow(scheduler - xe_offset(GUC_SCHEDULER), GUC_QUEUE);
}

bool i915_trace_xe_is_internal(const struct dma_fence *fence)
{
	const struct module *xe = i915_trace_xe_build.module;
	const void *scheduler = scheduler_of(fence);
	const void *ops = scheduler ? xe_follow(scheduler, SCHEDULER_OPS) :
				      (const void *)i915_trace_fence_ops(fence);

	return xe && within_module_core((unsigned long)ops, xe) && !i915_trace_xe_queue_of(fence);
}

u32 i915_trace_xe_job_kind(const void *queue)
{
	return i915_trace_xe_job(xe_peek(queue, QUEUE_FLAGS),
				 xe_peek(xe_follow(queue, QUEUE_VM), VM_FLAGS));
}

struct i915_trace_site i915_trace_xe_queue_site(const void *queue)
{
	const void *tile = xe_follow(xe_follow(queue, QUEUE_GT), GT_TILE);
	struct i915_trace_site site = { i915_trace_device_of_drm(xe_follow(tile, TILE_DEVICE)) };

	if (site.device && xe_offset(QUEUE_CLASS) >= 0)
		site.engine_id = i915_trace_xe_engine(xe_peek(queue, QUEUE_CLASS),
						      xe_peek(queue, QUEUE_INSTANCES),
						      xe_peek(queue, QUEUE_WIDTH));
	return site;
}

struct i915_trace_site i915_trace_xe_site_of(struct dma_fence *fence)
{
	const void *queue = i915_trace_xe_queue_of(fence);

	return queue ? i915_trace_xe_queue_site(queue) : (struct i915_trace_site){};
}
