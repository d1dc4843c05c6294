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
#include "waits.h"

#define THREAD_SLOTS 8192

enum thread_state {
	THREAD_FREE, /* the slot only has the time at which @tid last went to sleep */
	THREAD_WOKEN, /* by a fence, and it has not yet run */
	THREAD_IN_IOCTL,
	THREAD_IN_IOCTL_SLEPT,
};

struct wait {
	struct i915_trace_awaited request;
	enum i915_trace_via via;
};

/*
 * Threads that collide share a slot. Whoever takes it out of THREAD_FREE owns it, and a
 * wait that finds it taken counts as missed. In THREAD_FREE anyone may overwrite the time.
 */
static struct thread {
	u32 state;
	pid_t tid;
	u64 slept_ns;
	struct wait wait;
	bool woken_by_request; /* since it last went to sleep in the ioctl */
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
	i915_trace_awaited_forget_chains();
	for_each_possible_cpu(cpu) per_cpu(signalling, cpu).probe = NULL;
}

static struct thread *slot_of(const struct task_struct *task)
{
	return &threads[(u32)task->pid % THREAD_SLOTS];
}

static enum thread_state state_of(const struct task_struct *task)
{
	const struct thread *thread = slot_of(task);

	return READ_ONCE(thread->tid) == task->pid ? READ_ONCE(thread->state) : THREAD_FREE;
}

static bool claim(const struct task_struct *task, enum thread_state state)
{
	struct thread *thread = slot_of(task);

	if (cmpxchg(&thread->state, THREAD_FREE, state) != THREAD_FREE)
		return false;
	if (thread->tid != task->pid)
		thread->slept_ns = 0;
	WRITE_ONCE(thread->tid, task->pid);
	return true;
}

static void release(struct thread *thread)
{
	thread->slept_ns = 0;
	/* Pairs with the cmpxchg() in claim(). */
	smp_store_release(&thread->state, THREAD_FREE);
}

static void emit(const struct task_struct *task, enum i915_trace_call call, u32 outcome,
		 u64 asleep_ns)
{
	const struct wait *wait = &slot_of(task)->wait;
	const struct i915_trace_awaited *awaited = &wait->request;
	struct i915_trace_event event = i915_trace_fence_event(I915_TRACE_FENCE_WAIT, awaited->ctx,
							       awaited->seqno, awaited->engine_id);
	struct i915_trace_event more = {};

	i915_trace_set(&event, I915_TRACE_FIELD_TID, task->pid);
	i915_trace_set(&event, I915_TRACE_FIELD_PID, task->tgid);
	i915_trace_set(&event, I915_TRACE_FIELD_VIA, wait->via);
	i915_trace_set(&event, I915_TRACE_FIELD_CALL, call);
	i915_trace_set(&event, I915_TRACE_FIELD_OUTCOME, outcome);
	i915_trace_set(&more, I915_TRACE_FIELD_ASLEEP_NS, asleep_ns);

	rcu_read_lock_sched();
	i915_trace_emit_continued(i915_trace_device_of_drm(awaited->drm), &event, &more, task);
	rcu_read_unlock_sched();
}

static void on_switch_out(const struct task_struct *task, bool sleeps)
{
	struct thread *thread = slot_of(task);
	enum thread_state state = state_of(task);

	/* It was woken before it had gone to sleep. */
	if (state == THREAD_WOKEN)
		release(thread);
	if (!sleeps)
		return;

	if (state == THREAD_IN_IOCTL_SLEPT) {
		thread->woken_by_request = false;
	} else if (state == THREAD_IN_IOCTL) {
		WRITE_ONCE(thread->state, THREAD_IN_IOCTL_SLEPT);
		emit(task, I915_TRACE_CALL_WAIT, 0, 0);
	} else if (READ_ONCE(thread->state) == THREAD_FREE) {
		WRITE_ONCE(thread->tid, task->pid);
		WRITE_ONCE(thread->slept_ns, ktime_get_mono_fast_ns());
	}
}

/* This runs under the run queue's lock, so it must wake nobody. The ring leaves that to a timer. */
static void on_switch(void *data, bool preempt, struct task_struct *prev, struct task_struct *next,
		      unsigned int prev_state)
{
	struct thread *thread = slot_of(next);

	if (prev->mm)
		on_switch_out(prev, !preempt && (prev_state & TASK_INTERRUPTIBLE));
	if (likely(state_of(next) != THREAD_WOKEN))
		return;

	emit(next, I915_TRACE_CALL_POLL, I915_TRACE_SIGNALLED,
	     thread->slept_ns ? ktime_get_mono_fast_ns() - thread->slept_ns : 0);
	release(thread);
}

static void on_waking(void *data, struct task_struct *task)
{
	/* The waker holds the task's pi_lock, so this cannot migrate. */
	struct signalling *now = this_cpu_ptr(&signalling);

	if (likely(!now->probe) || !task->mm)
		return;
	if (state_of(task) < THREAD_IN_IOCTL && !claim(task, THREAD_WOKEN)) {
		now->probe->nmissed++;
		return;
	}
	slot_of(task)->wait = now->wait;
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

static int enter_ioctl(struct kretprobe_instance *call, struct pt_regs *regs)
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
	slot_of(current)->wait = (struct wait){ { drm }, I915_TRACE_VIA_SYNCOBJ };
	slot_of(current)->woken_by_request = false;
	return 0;
}

static int leave_ioctl(struct kretprobe_instance *call, struct pt_regs *regs)
{
	enum thread_state state = state_of(current);
	struct thread *thread = slot_of(current);
	int ret = regs_return_value(regs);

	/* Another driver's fence ended it, so a request that it also waited for is not to blame. */
	if (state == THREAD_IN_IOCTL_SLEPT && !ret && !thread->woken_by_request)
		thread->wait.request = (struct i915_trace_awaited){ thread->wait.request.drm };
	if (state == THREAD_IN_IOCTL_SLEPT)
		emit(current, I915_TRACE_CALL_WAIT,
		     !ret	   ? I915_TRACE_SIGNALLED :
		     ret == -ETIME ? I915_TRACE_TIMED_OUT :
				     I915_TRACE_INTERRUPTED,
		     0);
	if (state != THREAD_FREE)
		release(thread);
	return 0;
}

/* The ioctl names its fences by handle, so this is where we first see one. */
static int on_add_callback(struct kprobe *kp, struct pt_regs *regs)
{
	struct dma_fence *fence = (struct dma_fence *)regs_get_kernel_argument(regs, 0);
	struct i915_trace_awaited *awaited = &slot_of(current)->wait.request;

	if (in_task() && state_of(current) >= THREAD_IN_IOCTL && !awaited->ctx && fence)
		i915_trace_awaited_pending(awaited, fence);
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
	{ AT(drm_syncobj_wait_ioctl), .enter = enter_ioctl, .leave = leave_ioctl },
	{ AT(drm_syncobj_timeline_wait_ioctl), .enter = enter_ioctl, .leave = leave_ioctl },
	{ AT(syncobj_wait_fence_func), .enter = enter_syncobj_callback, .leave = leave_callback },
	{ AT(syncobj_eventfd_entry_fence_func), .enter = enter_syncobj_callback,
	  .leave = leave_callback },
	{ AT(fence_check_cb_func), .enter = enter_sync_file_callback, .leave = leave_callback },
	{ AT(dma_buf_poll_cb), .enter = enter_dma_buf_callback, .leave = leave_callback },
	{},
};
