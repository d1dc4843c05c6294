/* SPDX-License-Identifier: GPL-2.0 OR MIT */
#ifndef I915_TRACE_DEVICE_H
#define I915_TRACE_DEVICE_H

#include <linux/kref.h>
#include <linux/rculist.h>

#include "driver.h"

#define I915_TRACE_FILE_COUNT  4
#define I915_TRACE_ENGINE_BITS 8

/* A GPU that a known driver is bound to. Open files keep this alive after the GPU has gone. */
struct i915_trace_device {
	struct list_head link;
	struct kref ref;
	struct i915_trace_driver *driver;

	/* We hold no reference, so only the open of a debugfs file may do more than compare this. */
	const void *drm;
	const char *name;

	struct i915_trace_event header;
	struct dentry *files[I915_TRACE_FILE_COUNT];

	/* Written under i915_trace_lock. */
	struct list_head readers;
	u64 default_events;
	u64 lost_by_past_readers;
	bool prompt_completion;
	bool samples_runtime;
	bool unbound;

	/* Its engines that probes have met, by a hash of their addresses. Each word stands alone. */
	u64 engines[1 << I915_TRACE_ENGINE_BITS];
};

extern struct list_head i915_trace_devices;

void i915_trace_devices_forget_engines(void);
void i915_trace_device_put(struct i915_trace_device *device);

/* These two need RCU-sched, and give NULL for what belongs to no device of ours. */
static inline struct i915_trace_device *i915_trace_device_of_drm(const void *drm)
{
	struct i915_trace_device *device;

	list_for_each_entry_rcu(device, &i915_trace_devices, link)
		if (device->drm == drm)
			return device;
	return NULL;
}

static inline struct i915_trace_device *i915_trace_device_of_name(const char *name)
{
	struct i915_trace_device *device;

	list_for_each_entry_rcu(device, &i915_trace_devices, link)
		if (device->name == name)
			return device;
	return NULL;
}

#endif
