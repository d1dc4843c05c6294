// SPDX-License-Identifier: GPL-2.0 OR MIT
/*
 * A reader's ring. A producer never sleeps, allocates or waits for the
 * consumer: what does not fit is counted, and the count takes its place.
 */
#include <linux/log2.h>
#include <linux/slab.h>
#include <linux/string.h>

#include "compat.h"
#include "ring.h"
#include "task.h"

#define WAKE_DELAY_NS (5 * NSEC_PER_MSEC)
#define NAME_RECORDS  2

static enum hrtimer_restart wake_consumer(struct hrtimer *timer)
{
	struct i915_trace_ring *ring = container_of(timer, typeof(*ring), wake_timer);
	unsigned long flags;

	raw_spin_lock_irqsave(&ring->lock, flags);
	ring->announced = ring->next;
	ring->quiet_records = 0;
	ring->easy_end = ring->next;
	raw_spin_unlock_irqrestore(&ring->lock, flags);

	wake_up_interruptible_all(&ring->wait);
	return HRTIMER_NORESTART;
}

static unsigned int room(const struct i915_trace_ring *ring)
{
	/* Pairs with the release in i915_trace_ring_consume(). */
	return ring->size - (ring->next - smp_load_acquire(&ring->tail));
}

static void add_pending(struct i915_trace_ring *ring)
{
	if (ring->lost_pending && room(ring)) {
		i915_trace_ring_add(ring, I915_TRACE_LOSS, ring->lost_pending, 0);
		ring->lost_pending = 0;
	}
	if (ring->mask_pending && !ring->lost_pending && room(ring)) {
		i915_trace_ring_add(ring, I915_TRACE_MASK, ring->events, 0);
		ring->mask_pending = false;
	}
}

static bool has_pending(const struct i915_trace_ring *ring)
{
	return ring->lost_pending | ring->mask_pending;
}

/* The consumer may make room at any moment, but nothing may overtake what is pending. */
static bool fits(const struct i915_trace_ring *ring, unsigned int records)
{
	return !has_pending(ring) && room(ring) >= records;
}

/* The timer does the waking, because a probe may run where the scheduler must not. */
static void schedule_wake(struct i915_trace_ring *ring)
{
	unsigned int watermark = ring->size / 4;

	if (ring->next - ring->announced >= watermark) {
		hrtimer_start(&ring->wake_timer, 0, HRTIMER_MODE_REL);
		ring->quiet_records = UINT_MAX;
	} else {
		hrtimer_start(&ring->wake_timer, WAKE_DELAY_NS, HRTIMER_MODE_REL);
		ring->quiet_records = watermark - 1;
	}
}

static void settle(struct i915_trace_ring *ring)
{
	unsigned int unannounced = ring->next - ring->announced;

	i915_trace_ring_publish(ring);
	if (unannounced > ring->quiet_records)
		schedule_wake(ring);
	ring->easy_end = ring->next;
	if (!has_pending(ring))
		ring->easy_end += min(room(ring), ring->quiet_records - unannounced);
}

static __always_inline void commit(struct i915_trace_ring *ring, unsigned long flags)
{
	settle(ring);
	raw_spin_unlock_irqrestore(&ring->lock, flags);
}

static void count_lost(struct i915_trace_ring *ring, u64 count)
{
	ring->lost_pending += count;
	ring->lost_total += count;
}

static bool tells_of_processes(const struct i915_trace_ring *ring)
{
	return ring->events & I915_TRACE_BIT(I915_TRACE_PROCESS);
}

/* How many records add_name() takes. */
static unsigned int name_size(const struct i915_trace_ring *ring)
{
	return NAME_RECORDS + tells_of_processes(ring);
}

static void add_name(struct i915_trace_ring *ring, const struct task_struct *task)
{
	struct i915_trace_name *name = i915_trace_ring_name_slot(ring, task);
	char text[NAME_RECORDS][I915_TRACE_NAME_PART_SIZE] = {};
	unsigned int i;

	name->pid = task->tgid;
	memcpy(name->comm, task->group_leader->comm, TASK_COMM_LEN);
	memcpy(text, name->comm, strnlen(name->comm, TASK_COMM_LEN - 1));

	for (i = 0; i < NAME_RECORDS; i++)
		i915_trace_ring_add(ring, I915_TRACE_TASK_NAME + i, get_unaligned((u64 *)text[i]),
				    (u64)name->pid << 32 |
					    get_unaligned((u32 *)(text[i] + sizeof(u64))));
	if (tells_of_processes(ring))
		i915_trace_ring_add(ring, I915_TRACE_PROCESS, i915_trace_task_cgroup(task),
				    (u64)name->pid << 32 | i915_trace_task_parent(task));
}

/* The record comes in registers: building it on the stack would cost a tenth of a probe. */
void i915_trace_ring_push_slowly(struct i915_trace_ring *ring, u32 id, u64 obj, u64 args,
				 bool blames)
{
	bool new_name = blames && i915_trace_ring_name_is_new(ring, current);

	add_pending(ring);
	if (fits(ring, 1 + (new_name ? name_size(ring) : 0))) {
		if (new_name)
			add_name(ring, current);
		i915_trace_ring_add(ring, id, obj, args);
	} else {
		count_lost(ring, 1);
	}
	settle(ring);
}

static void add_record(struct i915_trace_ring *ring, u32 id, const struct i915_trace_event *record)
{
	i915_trace_ring_add(ring, id, record->obj, (u64)record->arg2 << 32 | record->arg1);
}

/* Stores both records or neither. The event is about @task, whose name goes first if it is new. */
void i915_trace_ring_push_continued(struct i915_trace_ring *ring,
				    const struct i915_trace_event *event,
				    const struct i915_trace_event *continuation,
				    const struct task_struct *task)
{
	unsigned long flags = i915_trace_ring_begin(ring);
	bool new_name = i915_trace_ring_name_is_new(ring, task);

	if (!(ring->events & I915_TRACE_BIT(event->id)))
		goto out;

	add_pending(ring);
	if (fits(ring, 2 + (new_name ? name_size(ring) : 0))) {
		if (new_name)
			add_name(ring, task);
		add_record(ring, I915_TRACE_CONTINUATION, continuation);
		add_record(ring, event->id, event);
	} else {
		count_lost(ring, 1);
	}
out:
	commit(ring, flags);
}

/* A name that does not fit is no loss: it stays new, and is tried again. */
void i915_trace_ring_name(struct i915_trace_ring *ring)
{
	unsigned long flags = i915_trace_ring_begin(ring);

	if (i915_trace_ring_name_is_new(ring, current) && fits(ring, name_size(ring)))
		add_name(ring, current);
	commit(ring, flags);
}

/* Notes that the kernel skipped the probe of event @id @count times. */
void i915_trace_ring_missed(struct i915_trace_ring *ring, u32 id, u64 count)
{
	unsigned long flags = i915_trace_ring_begin(ring);

	if (fits(ring, 1)) {
		i915_trace_ring_add(ring, I915_TRACE_LOSS, count, id);
		ring->lost_total += count;
	} else {
		count_lost(ring, count);
	}
	commit(ring, flags);
}

void i915_trace_ring_set_events(struct i915_trace_ring *ring, u64 events)
{
	unsigned long flags = i915_trace_ring_begin(ring);

	/* Processes that were named while this was off must be named again. */
	if (events & ~ring->events & I915_TRACE_BIT(I915_TRACE_PROCESS))
		memset(ring->names, 0, sizeof(ring->names));
	WRITE_ONCE(ring->events, events);
	ring->mask_pending = true;
	add_pending(ring);
	commit(ring, flags);
}

unsigned int i915_trace_ring_queued(const struct i915_trace_ring *ring)
{
	/* Pairs with the release in i915_trace_ring_consume(), so the head is no older. */
	unsigned int tail = smp_load_acquire(&ring->tail);

	/* Pairs with the release in i915_trace_ring_publish(). */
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
	unsigned long flags;

	/* Pairs with the acquire in room(): the slots are read before they are reused. */
	smp_store_release(&ring->tail, ring->tail + count);

	/* A loss at the very end must be told even if no event ever follows it. */
	flags = i915_trace_ring_begin(ring);
	add_pending(ring);
	commit(ring, flags);
}

/* @ring must be all zeros. It starts with no events on. @size is in records. */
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
	ring->next = 1;
	ring->head = 1;
	ring->easy_end = 1;
	return 0;
}

/* No producer may still be able to reach @ring. */
void i915_trace_ring_fini(struct i915_trace_ring *ring)
{
	hrtimer_cancel(&ring->wake_timer);
	kvfree(ring->slots);
}
