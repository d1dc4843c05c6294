// SPDX-License-Identifier: GPL-2.0 OR MIT
/*
 * Waits for fences that go through no driver: sync objects, and polls of descriptors.
 *
 * A sync object's ioctl is a wait from its first sleep to its return. A poll may be for
 * many things, so it is a wait only if a fence's callback is what wakes the thread. That
 * is known only at the end, so its one event says how long the thread was asleep.
 */
#include <uapi/drm/i915_trace_drm.h>

#include "../core/reader.h"
#include "awaited.h"
#include "fence.h"
#include "sleeps.h"
#include "waits.h"

#define THREAD_SLOTS 2048
#define STATE_BITS   2

enum thread_state {
	THREAD_FREE,
	THREAD_WOKEN, /* by a fence, and it has not yet run */
	THREAD_IN_IOCTL,
	THREAD_IN_IOCTL_SLEPT,
};

struct wait {
	struct i915_trace_awaited request;
	enum i915_trace_via via;
};

/* A thread has a slot only during a wait. One that finds its slot taken counts as missed. */
static struct thread {
	u32 owner; /* the tid above the state, or 0 */
	bool woken_by_request; /* since it last went to sleep in the ioctl */
	struct wait woken; /* what woke it last */
	struct wait begun; /* what its ioctl's first event named */
	struct i915_trace_pending untold;
} threads[THREAD_SLOTS];

/* The fence whose callback this CPU is running. Callbacks run with interrupts off. */
struct signalling {
	struct kprobe *probe;
	struct wait wait;
};

static DEFINE_PER_CPU(struct signalling, signalling);

/* A wait may have ended while we were not watching. */
static void forget_threads(void)
{
	int cpu;

	memset(threads, 0, sizeof(threads));
	i915_trace_sleeps_forget();
	i915_trace_awaited_forget_chains();
	for_each_possible_cpu(cpu) per_cpu(signalling, cpu).probe = NULL;
}

static struct thread *slot_of(const struct task_struct *task)
{
	return &threads[(u32)task->pid % THREAD_SLOTS];
}

static u32 owner_word(const struct task_struct *task, enum thread_state state)
{
	return task->pid << STATE_BITS | state;
}

static enum thread_state state_of(const struct task_struct *task)
{
	u32 state = READ_ONCE(slot_of(task)->owner) ^ owner_word(task, 0);

	return state < BIT(STATE_BITS) ? state : THREAD_FREE;
}

static bool claim(const struct task_struct *task, enum thread_state state)
{
	return !cmpxchg(&slot_of(task)->owner, 0, owner_word(task, state));
}

static void release(struct thread *thread)
{
	WRITE_ONCE(thread->begun.via, 0);
	/* Pairs with the cmpxchg() in claim(). */
	smp_store_release(&thread->owner, 0);
}

/* @more has the continuation's fields. */
static void emit(const struct task_struct *task, const struct wait *wait, enum i915_trace_call call,
		 u32 outcome, const struct i915_trace_event *more)
{
	const struct i915_trace_awaited *awaited = &wait->request;
	struct i915_trace_event event = i915_trace_fence_event(I915_TRACE_FENCE_WAIT, awaited->ctx,
							       awaited->seqno, awaited->engine_id);

	i915_trace_set(&event, I915_TRACE_FIELD_TID, task->pid);
	i915_trace_set(&event, I915_TRACE_FIELD_PID, task->tgid);
	i915_trace_set(&event, I915_TRACE_FIELD_VIA, wait->via);
	i915_trace_set(&event, I915_TRACE_FIELD_CALL, call);
	i915_trace_set(&event, I915_TRACE_FIELD_OUTCOME, outcome);

	rcu_read_lock_sched();
	i915_trace_emit_continued(i915_trace_device_of_drm(awaited->drm), &event, more, task);
	rcu_read_unlock_sched();
}

/* The first sleep begins the wait. Each request after the first that it is for gets an event too. */
static void sleep_in_ioctl(const struct task_struct *task, bool is_first)
{
	struct thread *thread = slot_of(task);
	struct i915_trace_event more = {};
	unsigned int i = 0;

	thread->woken_by_request = false;
	if (is_first) {
		WRITE_ONCE(thread->owner, owner_word(task, THREAD_IN_IOCTL_SLEPT));
		if (thread->untold.count)
			thread->begun.request = thread->untold.requests[i++];
		emit(task, &thread->begun, I915_TRACE_CALL_WAIT, 0, &more);
	}

	i915_trace_set(&more, I915_TRACE_FIELD_ALSO, true);
	for (; i < thread->untold.count; i++)
		emit(task, &(struct wait){ thread->untold.requests[i], I915_TRACE_VIA_SYNCOBJ },
		     I915_TRACE_CALL_WAIT, 0, &more);
	thread->untold.count = 0;
}

static void on_switch_out(const struct task_struct *task, bool sleeps)
{
	enum thread_state state = state_of(task);

	/* It was woken before it had gone to sleep. */
	if (state == THREAD_WOKEN)
		release(slot_of(task));
	if (!sleeps || !task->mm)
		return;

	if (state >= THREAD_IN_IOCTL)
		sleep_in_ioctl(task, state == THREAD_IN_IOCTL);
	else
		i915_trace_sleep_note(task->pid);
}

/* This runs under the run queue's lock, so it must wake nobody. The ring leaves that to a timer. */
static void on_switch(void *data, bool preempt, struct task_struct *prev, struct task_struct *next,
		      unsigned int prev_state)
{
	struct i915_trace_event more = {};
	u64 asleep_ns;

	on_switch_out(prev, !preempt && (prev_state & TASK_INTERRUPTIBLE));
	if (likely(state_of(next) != THREAD_WOKEN))
		return;

	i915_trace_sleep_length(next->pid, &asleep_ns);
	i915_trace_set(&more, I915_TRACE_FIELD_ASLEEP_NS, asleep_ns);
	emit(next, &slot_of(next)->woken, I915_TRACE_CALL_POLL, I915_TRACE_SIGNALLED, &more);
	release(slot_of(next));
}

static void on_waking(void *data, struct task_struct *task)
{
	/* The waker holds the task's pi_lock, so this cannot migrate. */
	struct signalling *now = this_cpu_ptr(&signalling);
	u64 asleep_ns;

	if (likely(!now->probe) || !task->mm)
		return;
	if (state_of(task) == THREAD_FREE &&
	    !(i915_trace_sleep_length(task->pid, &asleep_ns) && claim(task, THREAD_WOKEN))) {
		now->probe->nmissed++;
		return;
	}
	slot_of(task)->woken = now->wait;
	slot_of(task)->woken_by_request = true;
}

/* A callback may be called directly, with no fence. Returning 1 spares the return probe. */
static int enter_callback(struct kretprobe_instance *call, struct pt_regs *regs,
			  enum i915_trace_via via)
{
	struct dma_fence *fence = (struct dma_fence *)regs_get_kernel_argument(regs, 0);
	struct signalling *now = this_cpu_ptr(&signalling);
	struct kretprobe *probe = get_kretprobe(call);

	/* With interrupts on, it is such a direct call, and might return on another CPU. */
	if (!fence || !probe || now->probe || (regs->flags & X86_EFLAGS_IF))
		return 1;

	if (!i915_trace_awaited_signalled(&now->wait.request, fence))
		return 1;
	now->wait.via = via;
	now->probe = &probe->kp;
	return 0;
}

static int leave_callback(struct kretprobe_instance *call, struct pt_regs *regs)
{
	this_cpu_write(signalling.probe, NULL);
	return 0;
}

static int enter_syncobj_callback(struct kretprobe_instance *call, struct pt_regs *regs)
{
	return enter_callback(call, regs, I915_TRACE_VIA_SYNCOBJ);
}

static int enter_sync_file_callback(struct kretprobe_instance *call, struct pt_regs *regs)
{
	return enter_callback(call, regs, I915_TRACE_VIA_SYNC_FILE);
}

static int enter_dma_buf_callback(struct kretprobe_instance *call, struct pt_regs *regs)
{
	return enter_callback(call, regs, I915_TRACE_VIA_DMA_BUF);
}

int i915_trace_wait_enter(struct kretprobe_instance *call, struct pt_regs *regs,
			  enum i915_trace_via via)
{
	const void *drm = (const void *)regs_get_kernel_argument(regs, 0);
	struct kretprobe *probe = get_kretprobe(call);
	bool is_ours;

	rcu_read_lock_sched();
	is_ours = i915_trace_device_of_drm(drm);
	rcu_read_unlock_sched();
	if (!is_ours || !probe)
		return 1;

	if (state_of(current) == THREAD_WOKEN)
		release(slot_of(current));
	if (!claim(current, THREAD_IN_IOCTL)) {
		probe->nmissed++;
		return 1;
	}
	slot_of(current)->begun = (struct wait){ { drm }, via };
	slot_of(current)->untold.count = 0;
	return 0;
}

static int enter_ioctl(struct kretprobe_instance *call, struct pt_regs *regs)
{
	return i915_trace_wait_enter(call, regs, I915_TRACE_VIA_SYNCOBJ);
}

/* Only a request whose signal ended the wait is to blame for it. Another driver's fence may have. */
static void end_ioctl_wait(struct thread *thread, int ret)
{
	struct wait wait = thread->begun;
	u32 outcome = ret == -ETIME ? I915_TRACE_TIMED_OUT : I915_TRACE_INTERRUPTED;

	if (!ret && thread->woken_by_request)
		wait = thread->woken;
	else if (!ret)
		wait.request = (struct i915_trace_awaited){ wait.request.drm };
	emit(current, &wait, I915_TRACE_CALL_WAIT, ret ? outcome : I915_TRACE_SIGNALLED,
	     &(struct i915_trace_event){});
}

int i915_trace_wait_leave(struct kretprobe_instance *call, struct pt_regs *regs)
{
	enum thread_state state = state_of(current);

	if (state == THREAD_IN_IOCTL_SLEPT)
		end_ioctl_wait(slot_of(current), regs_return_value(regs));
	if (state != THREAD_FREE)
		release(slot_of(current));
	return 0;
}

/* Another driver's readers may keep the other probes on, and then nothing else would end these. */
void i915_trace_waits_abandon(enum i915_trace_via via)
{
	struct thread *thread;

	for (thread = threads; thread < threads + THREAD_SLOTS; thread++)
		if (READ_ONCE(thread->begun.via) == via)
			release(thread);
}

/* The ioctl names its fences by handle, so this is where we first see one. */
static int on_add_callback(struct kprobe *kp, struct pt_regs *regs)
{
	struct dma_fence *fence = (struct dma_fence *)regs_get_kernel_argument(regs, 0);

	if (in_task() && state_of(current) >= THREAD_IN_IOCTL && fence)
		i915_trace_awaited_add_pending(&slot_of(current)->untold, fence);
	return 0;
}

static int on_chain_callback(struct kprobe *kp, struct pt_regs *regs)
{
	i915_trace_awaited_advance_chain((struct dma_fence *)regs_get_kernel_argument(regs, 0),
					 (struct dma_fence_cb *)regs_get_kernel_argument(regs, 1));
	return 0;
}

#define AT(name) .target = I915_TRACE_DRM_TARGET_##name, .needs_check = true

const struct i915_trace_probe i915_trace_wait_probes[] = {
	{ AT(sched_switch), .prepare = forget_threads, .tracepoint = on_switch },
	{ AT(sched_waking), .tracepoint = on_waking },
	{ AT(dma_fence_add_callback), .entry = on_add_callback },
	{ AT(dma_fence_chain_cb), .entry = on_chain_callback },
	{ AT(drm_syncobj_wait_ioctl), .enter = enter_ioctl, .leave = i915_trace_wait_leave },
	{ AT(drm_syncobj_timeline_wait_ioctl), .enter = enter_ioctl,
	  .leave = i915_trace_wait_leave },
	{ AT(syncobj_wait_fence_func), .enter = enter_syncobj_callback, .leave = leave_callback },
	{ AT(syncobj_eventfd_entry_fence_func), .enter = enter_syncobj_callback,
	  .leave = leave_callback },
	{ AT(fence_check_cb_func), .enter = enter_sync_file_callback, .leave = leave_callback },
	{ AT(dma_buf_poll_cb), .enter = enter_dma_buf_callback, .leave = leave_callback },
	{},
};
