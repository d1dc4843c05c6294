// SPDX-License-Identifier: GPL-2.0 OR MIT
/*
 * Events about jobs. A job has three fences, and is known here by the one that userspace
 * waits for. xe asks for each job's interrupt, so completions are always prompt.
 */
#include <drm/gpu_scheduler.h>
#include <linux/xarray.h>

#include "../core/reader.h"
#include "probes.h"

struct xe_sched_job;

#define OWNED_EVENTS                                                                         \
	(I915_TRACE_EVENT(READY) | I915_TRACE_EVENT(HANDOVER) | I915_TRACE_EVENT(COMPLETE) | \
	 I915_TRACE_EVENT(RETIRE) | I915_TRACE_EVENT(RESET))

struct i915_trace_owner i915_trace_xe_owners[I915_TRACE_OWNER_SLOTS];

static u64 last_banned; /* a fence context */

static void forget_owners(void)
{
	i915_trace_owners_forget(i915_trace_xe_owners);
}

/* This goes by the public header and not by offsets, so that the fence can be trusted. */
static struct dma_fence *fence_of(const void *job)
{
	struct drm_sched_fence *fences = ((const struct drm_sched_job *)job)->s_fence;

	return fences ? &fences->finished : NULL;
}

/* The counter is in memory that stays mapped for as long as the queue lasts. */
static void sample_runtime(struct i915_trace_device *device, const void *queue, u32 ctx, u32 seqno)
{
	struct i915_trace_event event = i915_trace_fence_event(I915_TRACE_RUNTIME, ctx, seqno, 0);
	const void *context, *map;
	u64 ticks, ring_size;

	if (!device || !READ_ONCE(device->samples_runtime))
		return;
	context = xe_follow(queue, QUEUE_CONTEXTS);
	map = xe_follow(xe_follow(context, CONTEXT_BUFFER), BUFFER_MAP);
	ring_size = xe_peek(context, CONTEXT_RING);
	if (!map || !ring_size ||
	    !i915_trace_read(map + I915_TRACE_XE_TIMESTAMP(ring_size), sizeof(u32), &ticks) ||
	    !i915_trace_xe_is_counter(ticks))
		return;

	i915_trace_set(&event, I915_TRACE_FIELD_TICKS, ticks);
	i915_trace_set(&event, I915_TRACE_FIELD_KHZ,
		       xe_peek(xe_follow(queue, QUEUE_GT), GT_CLOCK_HZ) / 1000);
	i915_trace_emit(device, &event, false);
}

static void tell_submit(const void *queue, const struct dma_fence *fence,
			struct i915_trace_site site)
{
	struct i915_trace_event event = i915_trace_fence_event(I915_TRACE_SUBMIT, fence->context,
							       fence->seqno, site.engine_id);
	u32 kind = i915_trace_xe_job_kind(queue);

	i915_trace_set(&event, I915_TRACE_FIELD_JOB, kind);
	i915_trace_emit_submit(site.device, &event, i915_trace_xe_owners, OWNED_EVENTS);
	if (kind == I915_TRACE_JOB_LONG_RUNNING)
		sample_runtime(site.device, queue, fence->context, fence->seqno);
}

/* This is in the submitter. The later events are in workers and interrupts. */
static void on_exec(void *data, struct xe_sched_job *job)
{
	const void *queue = xe_follow(job, JOB_QUEUE);
	struct dma_fence *fence = fence_of(job);
	struct i915_trace_site site;

	rcu_read_lock_sched();
	site = i915_trace_xe_queue_site(queue);
	if (site.device && fence)
		tell_submit(queue, fence, site);
	rcu_read_unlock_sched();
}

/* A long-running job's fence says nothing of its work: older kernels fail it at once. */
static void emit_owned(u32 id, const void *queue, const struct dma_fence *fence)
{
	struct i915_trace_event event;
	struct i915_trace_site site;

	if (!fence || (id != I915_TRACE_RESET &&
		       i915_trace_xe_job_kind(queue) == I915_TRACE_JOB_LONG_RUNNING))
		return;

	rcu_read_lock_sched();
	site = i915_trace_xe_queue_site(queue);
	event = i915_trace_fence_event(id, fence->context, fence->seqno, site.engine_id);
	i915_trace_set(&event, I915_TRACE_FIELD_PID,
		       i915_trace_owner_find(i915_trace_xe_owners, event.ctx, event.seqno));
	i915_trace_set(&event, I915_TRACE_FIELD_GUILTY, id == I915_TRACE_RESET);
	if (id != I915_TRACE_READY && id != I915_TRACE_RESET)
		sample_runtime(site.device, queue, event.ctx, event.seqno);
	i915_trace_emit(site.device, &event, false);
	rcu_read_unlock_sched();
}

static void emit_job(u32 id, const struct xe_sched_job *job)
{
	emit_owned(id, xe_follow(job, JOB_QUEUE), fence_of(job));
}

/* The scheduler hands a job over as soon as it finds it ready. */
static void on_run(void *data, struct xe_sched_job *job)
{
	emit_job(I915_TRACE_READY, job);
	emit_job(I915_TRACE_HANDOVER, job);
}

static void on_signaled(void *data, struct dma_fence *fence)
{
	const void *queue;

	rcu_read_lock_sched();
	queue = i915_trace_xe_queue_of(fence);
	if (queue)
		emit_owned(I915_TRACE_COMPLETE, queue, fence);
	rcu_read_unlock_sched();
}

static void on_free(void *data, struct xe_sched_job *job)
{
	emit_job(I915_TRACE_RETIRE, job);
}

/*
 * A job that the GuC has reset comes here. So does one whose process only closed its queue,
 * and each that reaches a queue after the one for which it was banned.
 */
static void on_timeout(void *data, struct xe_sched_job *job)
{
	const void *guc = xe_follow(xe_follow(job, JOB_QUEUE), QUEUE_GUC);
	const struct dma_fence *fence = fence_of(job);

	if (fence && !(xe_peek(guc, GUC_STATE) & I915_TRACE_XE_STATE_KILLED) &&
	    xchg(&last_banned, fence->context) != fence->context)
		emit_job(I915_TRACE_RESET, job);
}

/* It was running as its whole GT was reset. */
static void on_ban(void *data, struct xe_sched_job *job)
{
	emit_job(I915_TRACE_RESET, job);
}

static void tell_dependency(const void *queue, const struct dma_fence *fence,
			    struct dma_fence *needed)
{
	const void *other;

	if (needed->context == fence->context ||
	    test_bit(DMA_FENCE_FLAG_SIGNALED_BIT, &needed->flags) ||
	    i915_trace_xe_is_internal(needed))
		return;
	other = i915_trace_xe_queue_of(needed);
	i915_trace_emit_dependency(fence, i915_trace_xe_queue_site(queue), needed,
				   other && (s32)xe_peek(other, QUEUE_PRIORITY) <
						    (s32)xe_peek(queue, QUEUE_PRIORITY));
}

/*
 * The scheduler's own tracepoints for these differ between kernels, and in older ones come only
 * as it meets each. Until the job is pushed its submitter owns the list, which holds each fence.
 */
static int on_push(struct kprobe *kp, struct pt_regs *regs)
{
	struct drm_sched_job *job = (struct drm_sched_job *)regs_get_kernel_argument(regs, 0);
	struct dma_fence *fence = fence_of(job), *needed, **members;
	const void *queue = xe_follow(job, JOB_QUEUE);
	unsigned long index;
	unsigned int i;

	if (!fence || i915_trace_xe_job_kind(queue) == I915_TRACE_JOB_LONG_RUNNING)
		return 0;

	rcu_read_lock_sched();
	xa_for_each(&job->dependencies, index, needed) {
		for (i = i915_trace_fence_members(&needed, &members); i--;)
			tell_dependency(queue, fence, members[i]);
	}
	rcu_read_unlock_sched();
	return 0;
}

void i915_trace_xe_sample_queue(const void *queue)
{
	u64 context = xe_peek(xe_follow(queue, QUEUE_ENTITY), ENTITY_CONTEXT);

	rcu_read_lock_sched();
	if (context)
		sample_runtime(i915_trace_xe_queue_site(queue).device, queue, context + 1, 0);
	rcu_read_unlock_sched();
}

/* The driver reads the counter here for fdinfo, and as a queue ends, when its entity may be gone. */
static int on_update_ticks(struct kprobe *kp, struct pt_regs *regs)
{
	const void *queue = (const void *)regs_get_kernel_argument(regs, 0);

	if (xe_peek(queue, QUEUE_USERS))
		i915_trace_xe_sample_queue(queue);
	return 0;
}

const struct i915_trace_probe i915_trace_xe_job_probes[] = {
	{ I915_TRACE_XE_AT(xe_sched_job_exec),
	  .also_serves = OWNED_EVENTS | I915_TRACE_EVENT(DEPENDENCY) | I915_TRACE_EVENT(RUNTIME),
	  .prepare = forget_owners, .tracepoint = on_exec },
	{ I915_TRACE_XE_AT(xe_sched_job_push), .entry = on_push },
	{ I915_TRACE_XE_AT(xe_sched_job_run), .also_gives = I915_TRACE_EVENT(READY),
	  .also_serves = I915_TRACE_EVENT(RUNTIME), .tracepoint = on_run },
	{ I915_TRACE_XE_AT(dma_fence_signaled), .also_serves = I915_TRACE_EVENT(RUNTIME),
	  .tracepoint = on_signaled },
	{ I915_TRACE_XE_AT(xe_sched_job_free), .also_serves = I915_TRACE_EVENT(RUNTIME),
	  .tracepoint = on_free },
	{ I915_TRACE_XE_AT(xe_sched_job_timedout), .tracepoint = on_timeout },
	{ I915_TRACE_XE_AT(xe_sched_job_ban), .tracepoint = on_ban },
	{ I915_TRACE_XE_AT(xe_exec_queue_update_run_ticks), .entry = on_update_ticks },
	{},
};
