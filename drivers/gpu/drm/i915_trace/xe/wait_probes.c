// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Waits inside xe: for a job, through the fence's own functions, and for a user fence. */
#include "../core/reader.h"
#include "../drm/awaited.h"
#include "../drm/calls.h"
#include "../drm/waits.h"
#include "probes.h"

#define WAITER_SLOTS 1024
#define DRM_XE_EXEC  0x09

/* By its end, a wait's job may be gone. A slot belongs to the thread that it names. */
static struct waiter {
	u32 tid;
	struct i915_trace_awaited job;
} waiters[WAITER_SLOTS];

static void forget_waiters(void)
{
	memset(waiters, 0, sizeof(waiters));
}

static enum i915_trace_call ioctl_call(unsigned int number)
{
	return number == DRM_XE_EXEC ? I915_TRACE_CALL_EXECBUFFER : I915_TRACE_CALL_IOCTL;
}

static void emit(u32 id, const struct i915_trace_awaited *job, u32 outcome)
{
	struct i915_trace_event event = i915_trace_fence_event(id, job->ctx, job->seqno,
							       job->engine_id);

	i915_trace_set(&event, I915_TRACE_FIELD_TID, current->pid);
	i915_trace_set(&event, I915_TRACE_FIELD_OUTCOME, outcome);
	i915_trace_set_call(&event, ioctl_call);

	rcu_read_lock_sched();
	i915_trace_emit(i915_trace_device_of_drm(job->drm), &event, i915_trace_blame(&event));
	rcu_read_unlock_sched();
}

/* Needs RCU-sched. Gives no device if no job of xe's in @fence has yet to signal. */
static struct i915_trace_site first_pending(struct dma_fence **fence)
{
	struct i915_trace_site site = {};
	struct dma_fence **members, *whole = *fence;
	unsigned int i, count = i915_trace_fence_members(&whole, &members);

	for (i = 0; i < count && !site.device; i++) {
		*fence = members[i];
		if (!test_bit(DMA_FENCE_FLAG_SIGNALED_BIT, &members[i]->flags))
			site = i915_trace_xe_site_of(members[i]);
	}
	return site;
}

static void on_wait_start(void *data, struct dma_fence *fence)
{
	struct waiter *waiter = &waiters[(u32)current->pid % WAITER_SLOTS];
	struct i915_trace_site site;

	rcu_read_lock_sched();
	site = first_pending(&fence);
	if (site.device && cmpxchg(&waiter->tid, 0, current->pid)) {
		i915_trace_missed(site.device, I915_TRACE_WAIT_BEGIN);
		i915_trace_missed(site.device, I915_TRACE_WAIT_END);
	} else if (site.device) {
		waiter->job = (struct i915_trace_awaited){ site.device->drm, fence->context,
							   fence->seqno, site.engine_id };
		emit(I915_TRACE_WAIT_BEGIN, &waiter->job, 0);
	}
	rcu_read_unlock_sched();
}

static void on_wait_end(void *data, struct dma_fence *fence)
{
	struct waiter *waiter = &waiters[(u32)current->pid % WAITER_SLOTS];

	if (!current->pid || READ_ONCE(waiter->tid) != current->pid)
		return;
	emit(I915_TRACE_WAIT_END, &waiter->job, i915_trace_wait_outcome(fence));
	/* Pairs with the cmpxchg() in on_wait_start(). */
	smp_store_release(&waiter->tid, 0);
}

/* A user fence is a word of memory, so nothing here ties it to a job. */
static int enter_user_fence(struct kretprobe_instance *call, struct pt_regs *regs)
{
	return i915_trace_wait_enter(call, regs, I915_TRACE_VIA_USER_FENCE);
}

static void abandon_user_fences(void)
{
	i915_trace_waits_abandon(I915_TRACE_VIA_USER_FENCE);
}

/* Each end must be seen, or its slot would stay taken. */
const struct i915_trace_probe i915_trace_xe_wait_probes[] = {
	{ I915_TRACE_XE_AT(dma_fence_wait_end), .also_gives = I915_TRACE_EVENT(WAIT_BEGIN),
	  .tracepoint = on_wait_end },
	{ I915_TRACE_XE_AT(dma_fence_wait_start), .also_gives = I915_TRACE_EVENT(WAIT_END),
	  .prepare = forget_waiters, .tracepoint = on_wait_start },
	{ I915_TRACE_XE_AT(xe_wait_user_fence_ioctl), .finish = abandon_user_fences,
	  .enter = enter_user_fence, .leave = i915_trace_wait_leave },
	{},
};
