/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* Which request a fence stands for, where it may be an array or a chain of other fences. */
#ifndef I915_TRACE_AWAITED_H
#define I915_TRACE_AWAITED_H

#include <linux/dma-fence.h>

/* A request, by value, so that it can outlive the request. @drm is only ever compared. */
struct i915_trace_awaited {
	const void *drm;
	u32 ctx;
	u32 seqno;
	u16 engine_id;
};

struct i915_trace_pending {
	struct i915_trace_awaited requests[4];
	unsigned int count;
};

void i915_trace_awaited_add_pending(struct i915_trace_pending *pending, struct dma_fence *fence);
/* Returns false, and changes nothing, if there is no such request on a device of ours. */
bool i915_trace_awaited_signalled(struct i915_trace_awaited *awaited, struct dma_fence *fence);

void i915_trace_awaited_advance_chain(struct dma_fence *member, struct dma_fence_cb *cb);
void i915_trace_awaited_forget_chains(void);

#endif
