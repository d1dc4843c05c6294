// SPDX-License-Identifier: GPL-2.0 OR MIT
#include <linux/dma-fence-chain.h>
#include <linux/hash.h>

#include "../core/reader.h"
#include "awaited.h"
#include "fence.h"

#define CHAIN_BITS 8

/*
 * A chain signals when the last of its points does, and by then has let go of all but the
 * newest. So this keeps the point that each recent chain waited for last. Nobody waits for
 * @busy: a chain that is not found here is put down to its newest point.
 */
static struct chain_slot {
	unsigned long busy;
	u64 context; /* of the chain */
	u64 seqno;
	struct i915_trace_awaited last;
} chains[1 << CHAIN_BITS];

void i915_trace_awaited_forget_chains(void)
{
	memset(chains, 0, sizeof(chains));
}

static bool set_awaited(struct i915_trace_awaited *awaited, struct dma_fence *fence)
{
	struct i915_trace_site site;

	rcu_read_lock_sched();
	site = i915_trace_fence_site(fence);
	if (site.device)
		*awaited = (struct i915_trace_awaited){ site.device->drm, fence->context,
							fence->seqno, site.engine_id };
	rcu_read_unlock_sched();
	return site.device;
}

/* Adds our requests in @fence that have not signalled, for as long as there is room. */
void i915_trace_awaited_add_pending(struct i915_trace_pending *pending, struct dma_fence *fence)
{
	struct dma_fence **members;
	unsigned int i, count = i915_trace_fence_members(&fence, &members);

	for (i = 0; i < count && pending->count < ARRAY_SIZE(pending->requests); i++)
		if (!test_bit(DMA_FENCE_FLAG_SIGNALED_BIT, &members[i]->flags))
			pending->count += set_awaited(&pending->requests[pending->count],
						      members[i]);
}

/* Only that member is looked into, because older ones may have outlived their GPU. */
static struct dma_fence *last_signalled(struct dma_fence *fence)
{
	struct dma_fence **members, *last = NULL;
	unsigned int i, count = i915_trace_fence_members(&fence, &members);

	for (i = 0; i < count; i++)
		if (test_bit(DMA_FENCE_FLAG_TIMESTAMP_BIT, &members[i]->flags) &&
		    (!last || ktime_after(members[i]->timestamp, last->timestamp)))
			last = members[i];
	return last;
}

static struct chain_slot *take_slot(const struct dma_fence *chain)
{
	struct chain_slot *slot = &chains[hash_ptr(chain, CHAIN_BITS)];

	return test_and_set_bit_lock(0, &slot->busy) ? NULL : slot;
}

/* @member has signalled, and @cb is that of the chain which was waiting for it. */
void i915_trace_awaited_advance_chain(struct dma_fence *member, struct dma_fence_cb *cb)
{
	const struct dma_fence *chain = &container_of(cb, struct dma_fence_chain, cb)->base;
	struct i915_trace_awaited last = {};
	struct chain_slot *slot;

	set_awaited(&last, last_signalled(member));
	slot = take_slot(chain);
	if (!slot)
		return;
	slot->context = chain->context;
	slot->seqno = chain->seqno;
	slot->last = last;
	clear_bit_unlock(0, &slot->busy);
}

static bool find_chain(struct i915_trace_awaited *last, const struct dma_fence *chain)
{
	struct chain_slot *slot = take_slot(chain);
	bool is_found;

	if (!slot)
		return false;
	is_found = slot->context == chain->context && slot->seqno == chain->seqno;
	*last = slot->last;
	clear_bit_unlock(0, &slot->busy);
	return is_found;
}

/* The request whose signal has just signalled @fence. */
bool i915_trace_awaited_signalled(struct i915_trace_awaited *awaited, struct dma_fence *fence)
{
	struct i915_trace_awaited last;

	if (!dma_fence_is_chain(fence) || !find_chain(&last, fence))
		return set_awaited(awaited, last_signalled(fence));
	if (last.drm)
		*awaited = last;
	return last.drm;
}
