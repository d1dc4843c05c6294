// SPDX-License-Identifier: GPL-2.0 OR MIT
#include <linux/dma-fence-array.h>
#include <linux/dma-fence-chain.h>

#include "../core/reader.h"
#include "fence.h"

#define MEMBERS_MAX 64U

/* Anyone may have submitted while we were not watching. */
void i915_trace_owners_forget(struct i915_trace_owner *owners)
{
	unsigned int i;

	for (i = 0; i < I915_TRACE_OWNER_SLOTS; i++)
		WRITE_ONCE(owners[i].ctx_and_pid, 0);
}

struct i915_trace_site i915_trace_fence_site(struct dma_fence *fence)
{
	const struct i915_trace_device *device;
	struct i915_trace_site site = {};

	/* Only a driver that has a device is sure to stay loaded meanwhile. */
	list_for_each_entry_rcu(device, &i915_trace_devices, link)
		if (fence && !site.device)
			site = device->driver->site_of(fence);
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

/* @request, which the running process is submitting at @site, must wait for @signaller. */
void i915_trace_emit_dependency(const struct dma_fence *request, struct i915_trace_site site,
				struct dma_fence *signaller, bool has_lower_priority)
{
	struct i915_trace_event event = i915_trace_fence_event(I915_TRACE_DEPENDENCY,
							       request->context, request->seqno,
							       site.engine_id);
	struct i915_trace_site on = i915_trace_fence_site(signaller);
	struct i915_trace_event more = {};

	i915_trace_set(&event, I915_TRACE_FIELD_PID, current->tgid);
	i915_trace_set(&more, I915_TRACE_FIELD_ON_CTX, signaller->context);
	i915_trace_set(&more, I915_TRACE_FIELD_ON_SEQNO, signaller->seqno);
	if (on.device)
		i915_trace_set(&more, I915_TRACE_FIELD_ON_PID,
			       i915_trace_owner_find(on.device->driver->owners, signaller->context,
						     signaller->seqno));
	if (on.device == site.device) {
		i915_trace_set(&more, I915_TRACE_FIELD_ON_ENGINE, on.engine_id);
		i915_trace_set(&more, I915_TRACE_FIELD_ON_LOWER_PRIORITY, has_lower_priority);
	} else {
		i915_trace_set(&more, I915_TRACE_FIELD_ON_FOREIGN, true);
	}
	i915_trace_emit_continued(site.device, &event, &more, current);
}
