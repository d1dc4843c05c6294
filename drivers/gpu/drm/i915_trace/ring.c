// SPDX-License-Identifier: GPL-2.0 OR MIT
/*
 * A reader's ring. A producer never sleeps, allocates or waits for the
 * consumer: what does not fit is counted, and the count takes its place.
 */
#include <linux/ktime.h>
#include <linux/log2.h>
#include <linux/slab.h>
#include <linux/string.h>

#include "compat.h"
#include "ring.h"

#define WAKE_DELAY_NS (5 * NSEC_PER_MSEC)
#define NAME_RECORDS  2

/* Records being added. They share one stamp, and the consumer sees all of them or none. */
struct batch {
	unsigned long irq_flags;
	unsigned int head;
	unsigned int room;
	u64 time;
};

static enum hrtimer_restart wake_consumer(struct hrtimer *timer)
{
	struct i915_trace_ring *ring = container_of(timer, typeof(*ring), wake_timer);
	unsigned long flags;

	raw_spin_lock_irqsave(&ring->lock, flags);
	ring->unannounced = 0;
	raw_spin_unlock_irqrestore(&ring->lock, flags);

	wake_up_interruptible_all(&ring->wait);
	return HRTIMER_NORESTART;
}

static __always_inline void batch_add(struct i915_trace_ring *ring, struct batch *batch,
				      const struct i915_trace_event *event)
{
	struct i915_trace_event *slot = &ring->slots[batch->head++ & (ring->size - 1)];

	slot->time = batch->time;
	slot->minor = ring->minor;
	slot->id = event->id;
	slot->obj = event->obj;
	slot->arg1 = event->arg1;
	slot->arg2 = event->arg2;
	batch->room--;
}

/* Leaves no room if anything is still pending, so that nothing overtakes it. */
static __always_inline void batch_add_pending(struct i915_trace_ring *ring, struct batch *batch)
{
	struct i915_trace_event loss = { .id = I915_TRACE_LOSS, .obj = ring->lost_pending };
	struct i915_trace_event mask = { .id = I915_TRACE_MASK, .obj = ring->events };

	if (ring->lost_pending && batch->room) {
		batch_add(ring, batch, &loss);
		ring->lost_pending = 0;
	}
	if (ring->mask_pending && batch->room) {
		batch_add(ring, batch, &mask);
		ring->mask_pending = false;
	}
}

static __always_inline void batch_begin(struct i915_trace_ring *ring, struct batch *batch)
{
	raw_spin_lock_irqsave(&ring->lock, batch->irq_flags);

	/* The stamp is taken under the lock so that slot order is time order. */
	batch->time = ktime_get_ns();
	batch->head = ring->head;
	/* Pairs with the release in i915_trace_ring_consume(). */
	batch->room = ring->size - (ring->head - smp_load_acquire(&ring->tail));

	if (unlikely(ring->lost_pending || ring->mask_pending))
		batch_add_pending(ring, batch);
}

static __always_inline void batch_end(struct i915_trace_ring *ring, struct batch *batch)
{
	unsigned int watermark = ring->size / 4;
	unsigned int before = ring->unannounced;
	unsigned int after = before + (batch->head - ring->head);

	/* Pairs with the acquire in i915_trace_ring_queued(). */
	smp_store_release(&ring->head, batch->head);
	ring->unannounced = after;

	/* The timer does the waking, because a probe may run where the scheduler must not. */
	if (unlikely(before < watermark && after >= watermark))
		hrtimer_start(&ring->wake_timer, 0, HRTIMER_MODE_REL);
	else if (unlikely(!before && after))
		hrtimer_start(&ring->wake_timer, WAKE_DELAY_NS, HRTIMER_MODE_REL);

	raw_spin_unlock_irqrestore(&ring->lock, batch->irq_flags);
}

static void count_lost(struct i915_trace_ring *ring, u64 count)
{
	ring->lost_pending += count;
	ring->lost_total += count;
}

static __always_inline struct i915_trace_name *name_slot(struct i915_trace_ring *ring,
							 const struct task_struct *process)
{
	return &ring->names[(u32)process->tgid % I915_TRACE_NAME_SLOTS];
}

static __always_inline bool name_is_new(struct i915_trace_ring *ring,
					const struct task_struct *process)
{
	const struct i915_trace_name *name = name_slot(ring, process);
	u64 known[2], now[2];

	static_assert(sizeof(known) == TASK_COMM_LEN);
	memcpy(known, name->comm, sizeof(known));
	memcpy(now, process->comm, sizeof(now));
	return name->pid != process->tgid || known[0] != now[0] || known[1] != now[1];
}

static __always_inline void batch_add_name(struct i915_trace_ring *ring, struct batch *batch,
					   const struct task_struct *process)
{
	struct i915_trace_name *name = name_slot(ring, process);
	char text[NAME_RECORDS][I915_TRACE_NAME_PART_SIZE] = {};
	unsigned int i;

	name->pid = process->tgid;
	memcpy(name->comm, process->comm, TASK_COMM_LEN);
	memcpy(text, name->comm, strnlen(name->comm, TASK_COMM_LEN - 1));

	for (i = 0; i < NAME_RECORDS; i++) {
		struct i915_trace_event part = { .id = I915_TRACE_TASK_NAME + i,
						 .arg2 = name->pid };

		memcpy(&part.obj, text[i], sizeof(part.obj));
		memcpy(&part.arg1, text[i] + sizeof(part.obj), sizeof(part.arg1));
		batch_add(ring, batch, &part);
	}
}

/* Adds @event if it is wanted, after the name of @process if that is given and new. */
void i915_trace_ring_push(struct i915_trace_ring *ring, const struct i915_trace_event *event,
			  const struct task_struct *process)
{
	struct batch batch;
	bool new_name;

	batch_begin(ring, &batch);
	if (likely(ring->events & I915_TRACE_BIT(event->id))) {
		new_name = process && name_is_new(ring, process);

		if (unlikely(batch.room < 1 + (new_name ? NAME_RECORDS : 0))) {
			count_lost(ring, 1);
		} else {
			if (unlikely(new_name))
				batch_add_name(ring, &batch, process);
			batch_add(ring, &batch, event);
		}
	}
	batch_end(ring, &batch);
}

/* A name that does not fit is no loss: it stays new, and is tried again. */
void i915_trace_ring_name(struct i915_trace_ring *ring, const struct task_struct *process)
{
	struct batch batch;

	batch_begin(ring, &batch);
	if (name_is_new(ring, process) && batch.room >= NAME_RECORDS)
		batch_add_name(ring, &batch, process);
	batch_end(ring, &batch);
}

/* Notes that the kernel skipped the probe of event @id @count times. */
void i915_trace_ring_missed(struct i915_trace_ring *ring, u32 id, u64 count)
{
	struct i915_trace_event loss = { .id = I915_TRACE_LOSS, .obj = count, .arg1 = id };
	struct batch batch;

	batch_begin(ring, &batch);
	if (batch.room) {
		batch_add(ring, &batch, &loss);
		ring->lost_total += count;
	} else {
		count_lost(ring, count);
	}
	batch_end(ring, &batch);
}

void i915_trace_ring_set_events(struct i915_trace_ring *ring, u64 events)
{
	struct batch batch;

	batch_begin(ring, &batch);
	WRITE_ONCE(ring->events, events);
	ring->mask_pending = true;
	batch_add_pending(ring, &batch);
	batch_end(ring, &batch);
}

unsigned int i915_trace_ring_queued(const struct i915_trace_ring *ring)
{
	/* Pairs with the release in i915_trace_ring_consume(), so the head is no older. */
	unsigned int tail = smp_load_acquire(&ring->tail);

	/* Pairs with the release in batch_end(). */
	return smp_load_acquire(&ring->head) - tail;
}

u64 i915_trace_ring_lost(struct i915_trace_ring *ring)
{
	unsigned long flags;
	u64 lost;

	raw_spin_lock_irqsave(&ring->lock, flags);
	lost = ring->lost_total;
	raw_spin_unlock_irqrestore(&ring->lock, flags);
	return lost;
}

/* Returns how many records lie together at @first. They stay until they are consumed. */
unsigned int i915_trace_ring_peek(struct i915_trace_ring *ring,
				  const struct i915_trace_event **first)
{
	unsigned int index = ring->tail & (ring->size - 1);

	*first = &ring->slots[index];
	return min(i915_trace_ring_queued(ring), ring->size - index);
}

void i915_trace_ring_consume(struct i915_trace_ring *ring, unsigned int count)
{
	struct batch batch;

	/* Pairs with the acquire in batch_begin(): the slots are read before they are reused. */
	smp_store_release(&ring->tail, ring->tail + count);

	/* A loss at the very end must be told even if no event ever follows it. */
	batch_begin(ring, &batch);
	batch_end(ring, &batch);
}

/* @ring is zeroed, and wants no events yet. @size is in records. */
int i915_trace_ring_init(struct i915_trace_ring *ring, unsigned int size,
			 const struct i915_trace_event *header)
{
	ring->size = roundup_pow_of_two(size);
	ring->slots = kvmalloc_array(ring->size, sizeof(*ring->slots),
				     GFP_KERNEL_ACCOUNT | __GFP_NOWARN);
	if (!ring->slots)
		return -ENOMEM;

	raw_spin_lock_init(&ring->lock);
	init_waitqueue_head(&ring->wait);
	hrtimer_setup(&ring->wake_timer, wake_consumer, CLOCK_MONOTONIC, HRTIMER_MODE_REL);

	ring->minor = header->minor;
	ring->slots[0] = *header;
	ring->slots[0].time = ktime_get_ns();
	ring->head = 1;
	return 0;
}

/* No producer may still be able to reach @ring. */
void i915_trace_ring_fini(struct i915_trace_ring *ring)
{
	hrtimer_cancel(&ring->wake_timer);
	kvfree(ring->slots);
}
