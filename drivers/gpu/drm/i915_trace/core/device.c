// SPDX-License-Identifier: GPL-2.0 OR MIT
#include <linux/slab.h>

#include "device.h"

LIST_HEAD(i915_trace_devices);

static void device_free(struct kref *ref)
{
	kfree(container_of(ref, struct i915_trace_device, ref));
}

void i915_trace_device_put(struct i915_trace_device *device)
{
	kref_put(&device->ref, device_free);
}

/* For when the offsets have changed. A probe that read the old ones may still be storing. */
void i915_trace_devices_forget_engines(void)
{
	struct i915_trace_device *device;
	unsigned int i;

	lockdep_assert_held(&i915_trace_lock);
	if (list_empty(&i915_trace_devices))
		return;

	synchronize_rcu();
	list_for_each_entry(device, &i915_trace_devices, link)
		for (i = 0; i < ARRAY_SIZE(device->engines); i++)
			WRITE_ONCE(device->engines[i], 0);
}
