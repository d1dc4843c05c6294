/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* Events about a fence, and which process each fence belongs to. */
#ifndef I915_TRACE_FENCE_H
#define I915_TRACE_FENCE_H

#include <linux/dma-fence.h>
#include <linux/sched/signal.h>

#include "../core/driver.h"
#include "../core/reader.h"

#define I915_TRACE_OWNER_SLOTS 1024

/*
 * Who has been submitting on a fence context, for the events that come from
 * interrupts and workers. A context's submissions are serialised by its
 * timeline. Two contexts may share a slot, and then one's owner is unknown.
 */
struct i915_trace_owner {
	u64 ctx_and_pid;
	u32 since_seqno;
	u32 last_seqno; /* the driver's own requests may follow on the same context */
};

/* Each driver has a table of I915_TRACE_OWNER_SLOTS. */
void i915_trace_owners_forget(struct i915_trace_owner *owners);

static __always_inline void i915_trace_owner_note(struct i915_trace_owner *owners, u32 ctx,
						  u32 seqno, u32 pid)
{
	struct i915_trace_owner *owner = &owners[ctx % I915_TRACE_OWNER_SLOTS];
	u64 key = (u64)ctx << 32 | pid;

	WRITE_ONCE(owner->last_seqno, seqno);
	if (READ_ONCE(owner->ctx_and_pid) == key)
		return;

	WRITE_ONCE(owner->since_seqno, seqno);
	/* Pairs with the acquire in i915_trace_owner_find(). */
	smp_store_release(&owner->ctx_and_pid, key);
}

static __always_inline u32 i915_trace_owner_find(struct i915_trace_owner *owners, u32 ctx,
						 u32 seqno)
{
	struct i915_trace_owner *owner = &owners[ctx % I915_TRACE_OWNER_SLOTS];
	/* Pairs with the release in i915_trace_owner_note(). */
	u64 key = smp_load_acquire(&owner->ctx_and_pid);
	u32 since = READ_ONCE(owner->since_seqno);
	bool within = seqno - since <= READ_ONCE(owner->last_seqno) - since;

	return upper_32_bits(key) == ctx && within ? lower_32_bits(key) : 0;
}

static __always_inline struct i915_trace_event i915_trace_fence_event(u32 id, u32 ctx, u32 seqno,
								      u64 engine_id)
{
	struct i915_trace_event event = { .id = id };

	i915_trace_set(&event, I915_TRACE_FIELD_CTX, ctx);
	i915_trace_set(&event, I915_TRACE_FIELD_SEQNO, seqno);
	i915_trace_set(&event, I915_TRACE_FIELD_ENGINE, engine_id);
	return event;
}

/*
 * Needs RCU-sched. A reader that wants only some of the @owned_events, which
 * come from other contexts, is told the running process's name for those.
 */
static __always_inline void i915_trace_emit_submit(struct i915_trace_device *device,
						   struct i915_trace_event *event,
						   struct i915_trace_owner *owners,
						   u64 owned_events)
{
	struct i915_trace_reader *reader;

	i915_trace_blame_thread(event);
	i915_trace_owner_note(owners, event->ctx, event->seqno, current->tgid);

	list_for_each_entry_rcu(reader, &device->readers, link) {
		if (likely(i915_trace_reader_wants(reader, I915_TRACE_EVENT(SUBMIT))))
			i915_trace_ring_push(&reader->ring, event, true);
		else if (i915_trace_reader_wants(reader, owned_events))
			i915_trace_ring_name(&reader->ring);
	}
}

/* Of the running thread's wait for @fence, which has just ended. */
static inline u32 i915_trace_wait_outcome(const struct dma_fence *fence)
{
	if (test_bit(DMA_FENCE_FLAG_SIGNALED_BIT, &fence->flags))
		return I915_TRACE_SIGNALLED;
	return signal_pending(current) ? I915_TRACE_INTERRUPTED : I915_TRACE_TIMED_OUT;
}

/* These need RCU-sched. A site has no device if the fence is no request of a driver that we trace. */
struct i915_trace_site i915_trace_fence_site(struct dma_fence *fence);
unsigned int i915_trace_fence_members(struct dma_fence **fence, struct dma_fence ***members);
void i915_trace_emit_dependency(const struct dma_fence *request, struct i915_trace_site site,
				struct dma_fence *signaller, bool has_lower_priority);

#endif
