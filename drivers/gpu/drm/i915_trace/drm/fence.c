// SPDX-License-Identifier: GPL-2.0 OR MIT
#include <linux/dma-fence-array.h>
#include <linux/dma-fence-chain.h>

#include "fence.h"

#define MEMBERS_MAX 64U

struct i915_trace_owner i915_trace_owners[I915_TRACE_OWNER_SLOTS];

/* Anyone may have submitted while we were not watching. */
void i915_trace_owners_forget(void)
{
	unsigned int i;

	for (i = 0; i < I915_TRACE_OWNER_SLOTS; i++)
		WRITE_ONCE(i915_trace_owners[i].ctx_and_pid, 0);
}

struct i915_trace_site i915_trace_fence_site(struct dma_fence *fence)
{
	const struct i915_trace_driver *driver;
	struct i915_trace_site site = {};

	i915_trace_for_each_driver(driver)
		if (fence && !site.device)
			site = driver->site_of(fence);
	return site;
}

/*
 * Points *@members at the plain fences that make up *@fence, and returns how many there are.
 * The container holds a reference to each. A chain's earlier points are left out, because
 * they may be freed at any moment.
 */
unsigned int i915_trace_fence_members(struct dma_fence **fence, struct dma_fence ***members)
{
	struct dma_fence_array *array;

	if (dma_fence_is_chain(*fence))
		fence = &container_of(*fence, struct dma_fence_chain, base)->fence;
	*members = fence;
	if (!dma_fence_is_array(*fence))
		return 1;

	array = container_of(*fence, struct dma_fence_array, base);
	*members = array->fences;
	return min(array->num_fences, MEMBERS_MAX);
}
