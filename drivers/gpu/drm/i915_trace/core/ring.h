/* SPDX-License-Identifier: GPL-2.0 OR MIT */
#ifndef I915_TRACE_RING_H
#define I915_TRACE_RING_H

#include <linux/cache.h>
#include <linux/hrtimer.h>
#include <linux/sched.h>
#include <linux/spinlock.h>
#include <linux/wait.h>
#include <uapi/drm/i915_trace.h>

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
void i915_trace_ring_name(struct i915_trace_ring *ring);
void i915_trace_ring_missed(struct i915_trace_ring *ring, u32 id, u64 count);

unsigned int i915_trace_ring_queued(const struct i915_trace_ring *ring);
u64 i915_trace_ring_lost(struct i915_trace_ring *ring);
unsigned int i915_trace_ring_peek(struct i915_trace_ring *ring,
				  const struct i915_trace_event **first);
void i915_trace_ring_consume(struct i915_trace_ring *ring, unsigned int count);

#endif
