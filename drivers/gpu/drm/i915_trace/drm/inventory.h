/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* A list of who holds each of a device's buffers, as it was when it was taken. */
#ifndef I915_TRACE_INVENTORY_H
#define I915_TRACE_INVENTORY_H

#include <linux/sched.h>

#include "../core/device.h"

struct drm_gem_object;

/* What a driver's table says of a buffer. A @region of 0 is unknown, and then so is the rest. */
struct i915_trace_placement {
	u8 region; /* an enum i915_trace_region */
	u8 instance;
	bool is_resident;
	bool is_purgeable;
};

enum i915_trace_entry_kind {
	I915_TRACE_ENTRY_PROCESS, /* the holder is its pid */
	I915_TRACE_ENTRY_CLIENT, /* the holder is the pid of a process that has it open */
	I915_TRACE_ENTRY_HANDLE, /* the holder is a client */
	I915_TRACE_ENTRY_FRAMEBUFFER, /* the holder is a client, or 0 */
	I915_TRACE_ENTRY_DESCRIPTOR, /* the holder is a pid */
	I915_TRACE_ENTRY_MAPPING, /* the holder is a pid */
};

struct i915_trace_entry {
	u64 holder;
	u64 id; /* of a client or a buffer, or of a process's cgroup */
	union {
		struct {
			u64 size;
			u64 origin; /* of an imported buffer, its id on the device that made it */
			u64 created_ns; /* this and @used_ns are 0 if unknown */
			u64 used_ns;
		};
		struct {
			char comm[TASK_COMM_LEN];
			pid_t parent;
		};
	};
	struct i915_trace_placement placement;
	u8 kind;
	bool is_private; /* it has not been exported or imported */
};

struct i915_trace_inventory {
	struct i915_trace_entry *entries;
	size_t count;
	size_t capacity;
	u64 began_ns;
	u64 ended_ns;
	u64 longest_lock_ns; /* for which a lock of the driver's was held */
	unsigned int skipped; /* lists whose locks were never free */
};

/*
 * Zero @inventory first, and kvfree() its entries afterwards, even if this fails. It may sleep.
 * The caller must keep the driver bound.
 */
int i915_trace_inventory_take(struct i915_trace_inventory *inventory,
			      const struct i915_trace_device *device);

#endif
