/* SPDX-License-Identifier: GPL-2.0 OR MIT */
#ifndef I915_TRACE_RING_H
#define I915_TRACE_RING_H

#include <linux/cache.h>
#include <linux/hrtimer.h>
#include <linux/ktime.h>
#include <linux/sched.h>
#include <linux/spinlock.h>
#include <linux/wait.h>
#include <uapi/drm/i915_trace.h>

#include "compat.h"

#define I915_TRACE_RING_MIN   16U
#define I915_TRACE_RING_MAX   (1U << 22)
#define I915_TRACE_NAME_SLOTS 128

/* A process whose name is in the stream. Its slot is its pid modulo I915_TRACE_NAME_SLOTS. */
struct i915_trace_name {
	union {
		char comm[TASK_COMM_LEN];
		u64 words[2];
	};
	u32 pid;
};

/* Many producers, in any context but NMI, and one consumer at a time. */
struct i915_trace_ring {
	struct i915_trace_event *slots;
	unsigned int size;
	u32 minor;
	struct hrtimer wake_timer;
	wait_queue_head_t wait;

	/* Guards everything up to @tail. */
	raw_spinlock_t lock ____cacheline_aligned;
	unsigned int head; /* as far as the consumer may read */
	unsigned int next;
	unsigned int easy_end; /* up to here nothing is pending, full or due to be woken */
	u64 stamp;
	unsigned int announced; /* @next when the consumer was last woken */
	unsigned int quiet_records; /* how many may follow it before the timer is set anew */
	u64 events;
	bool mask_pending;
	u64 lost_pending;
	u64 lost_total;
	struct i915_trace_name names[I915_TRACE_NAME_SLOTS];

	unsigned int tail ____cacheline_aligned;
};

int i915_trace_ring_init(struct i915_trace_ring *ring, unsigned int size,
			 const struct i915_trace_event *header);
void i915_trace_ring_fini(struct i915_trace_ring *ring);

void i915_trace_ring_set_events(struct i915_trace_ring *ring, u64 events);
void i915_trace_ring_push_continued(struct i915_trace_ring *ring,
				    const struct i915_trace_event *event,
				    const struct i915_trace_event *continuation,
				    const struct task_struct *task);
void i915_trace_ring_name(struct i915_trace_ring *ring);
void i915_trace_ring_missed(struct i915_trace_ring *ring, u32 id, u64 count);

unsigned int i915_trace_ring_queued(const struct i915_trace_ring *ring);
u64 i915_trace_ring_lost(struct i915_trace_ring *ring);
unsigned int i915_trace_ring_peek(struct i915_trace_ring *ring,
				  const struct i915_trace_event **first);
void i915_trace_ring_consume(struct i915_trace_ring *ring, unsigned int count);

/* The rest is the producer's usual path. It is inline, because a call would add an eighth to a probe. */

/* What is added before it is published shares one stamp, and the consumer sees all or none. */
static __always_inline unsigned long i915_trace_ring_begin(struct i915_trace_ring *ring)
{
	unsigned long flags;

	raw_spin_lock_irqsave(&ring->lock, flags);
	/* The stamp is taken under the lock so that slot order is time order. */
	ring->stamp = ktime_get_ns();
	return flags;
}

static __always_inline void i915_trace_ring_add(struct i915_trace_ring *ring, u32 id, u64 obj,
						u64 args)
{
	unsigned int next = ring->next;

	ring->slots[next & (ring->size - 1)] = (struct i915_trace_event){
		.time = ring->stamp,
		.minor = ring->minor,
		.id = id,
		.obj = obj,
		.arg1 = lower_32_bits(args),
		.arg2 = upper_32_bits(args),
	};
	ring->next = next + 1;
}

static __always_inline void i915_trace_ring_publish(struct i915_trace_ring *ring)
{
	/* Pairs with the acquire in i915_trace_ring_queued(). */
	smp_store_release(&ring->head, ring->next);
}

static __always_inline struct i915_trace_name *i915_trace_ring_name_slot(
	struct i915_trace_ring *ring, const struct task_struct *task)
{
	return &ring->names[(u32)task->tgid % I915_TRACE_NAME_SLOTS];
}

static __always_inline bool i915_trace_ring_name_is_new(struct i915_trace_ring *ring,
							const struct task_struct *task)
{
	const struct i915_trace_name *name = i915_trace_ring_name_slot(ring, task);
	const u64 *comm = (const u64 *)task->group_leader->comm;

	static_assert(sizeof(name->words) == TASK_COMM_LEN);
	return name->pid != task->tgid || name->words[0] != get_unaligned(&comm[0]) ||
	       name->words[1] != get_unaligned(&comm[1]);
}

void i915_trace_ring_push_slowly(struct i915_trace_ring *ring, u32 id, u64 obj, u64 args,
				 bool blames);

/* Adds @event if it is wanted. If it @blames the running process, a new name goes first. */
static __always_inline void i915_trace_ring_push(struct i915_trace_ring *ring,
						 const struct i915_trace_event *event, bool blames)
{
	u64 args = (u64)event->arg2 << 32 | event->arg1;
	unsigned long flags = i915_trace_ring_begin(ring);

	if (unlikely(!(ring->events & I915_TRACE_BIT(event->id))))
		goto out;

	if (likely(ring->next != ring->easy_end &&
		   !(blames && i915_trace_ring_name_is_new(ring, current)))) {
		i915_trace_ring_add(ring, event->id, event->obj, args);
		i915_trace_ring_publish(ring);
	} else {
		i915_trace_ring_push_slowly(ring, event->id, event->obj, args, blames);
	}
out:
	raw_spin_unlock_irqrestore(&ring->lock, flags);
}

#endif
