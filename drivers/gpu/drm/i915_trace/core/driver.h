/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* What the core knows of a GPU driver: one table, and the state of its running build. */
#ifndef I915_TRACE_DRIVER_H
#define I915_TRACE_DRIVER_H

#include <asm/ibt.h>
#include <linux/kprobes.h>
#include <linux/mutex.h>
#include <uapi/drm/i915_trace_targets.h>

#define I915_TRACE_BUILD_ID_MAX 32
#define I915_TRACE_MEMBERS_MAX	BITS_PER_LONG
#define I915_TRACE_TARGETS_MAX	64

/*
 * Guards the lists of devices and readers, what each reader wants, the hooks
 * and the offsets. Probes never take it: they walk the lists under RCU-sched.
 *
 * It nests inside a device's lock, the kernel's list of tracepoint modules and
 * a debugfs open, so no debugfs file may be removed while it is held.
 */
extern struct mutex i915_trace_lock;

struct dma_fence;
struct drm_gem_object;
struct i915_trace_placement;

/* Where a request is. Either member may be unknown. */
struct i915_trace_site {
	struct i915_trace_device *device;
	u64 engine_id;
};

/*
 * What to do at a target. One of @tracepoint, @entry and @leave is set.
 *
 * Newer kernels call a tracepoint's probe under SRCU, where it can be preempted,
 * so each takes RCU-sched itself before it looks at a device.
 */
struct i915_trace_probe {
	unsigned int target; /* its row in the driver's targets */
	u64 also_gives; /* events beside its target's of which it is the source */
	u64 also_serves; /* events that need this probe, though it is not their source */

	bool needs_check; /* it trusts its arguments, so the target's signature must have been checked */
	void (*prepare)(void); /* optional; before each time that it is attached */
	void (*finish)(void); /* optional; at any time after it is detached */
	void *tracepoint;
	kprobe_pre_handler_t entry;
	kretprobe_handler_t enter;
	kretprobe_handler_t leave;
	size_t data_size;
};

/* What a driver's parameter of offsets says. */
struct i915_trace_given {
	u8 build_id[I915_TRACE_BUILD_ID_MAX];
	size_t build_id_size;
	unsigned long known;
	int offsets[I915_TRACE_MEMBERS_MAX];
	u32 fingerprints[I915_TRACE_TARGETS_MAX];
	bool has_fingerprints;
};

/*
 * The core writes this under i915_trace_lock. Probes read the first three members:
 * they are attached only while a device is bound, and finish before it is unbound.
 */
struct i915_trace_build {
	int offsets[I915_TRACE_MEMBERS_MAX]; /* negative where unknown */
	u8 verdicts[I915_TRACE_TARGETS_MAX];
	struct module *module; /* NULL unless it is loaded as a module */

	struct i915_trace_given given;
	bool is_given; /* @given names this build */
	const char *lacks; /* what changed() could not find, or NULL */
};

/**
 * struct i915_trace_driver - how to trace one GPU driver
 * @name: of its module, and of its PCI driver
 * @is_builtin: it is part of the kernel, and not a module
 * @events: those that it has anything like, as a set
 * @always_prompt: it signals each fence on time, asked or not
 * @targets: the functions and tracepoints that are probed
 * @target_count: how many there are; each has one probe
 * @optional_targets: a bit for each target that its event can do without
 * @probes: NULL-terminated lists of probes, each of which ends with an empty probe
 * @members: the names of the private members that probes read
 * @member_count: how many there are
 * @engine_members: a bit for each member that is needed to name an engine
 * @build: where the core keeps what the probes need to know of the running build
 * @owners: who has been submitting on its fence contexts
 * @changed: called under i915_trace_lock when the driver comes or goes; returns NULL, or the name
 *	of a function that it could not find
 * @function_members: a bit for each member that is compared with a function that @changed finds
 * @site_of: gives no device for a fence that is not one of its requests; needs RCU-sched
 * @buffers_fops: those of the file i915_trace_buffers, whose inode has the device
 * @locate: says where a buffer is; the buffer is alive but not locked, and this must not sleep
 * @mapped_object: optional; the buffer of a mapping whose private data is not the buffer itself
 * @link: the core's own
 * @hooks: the core's own
 */
struct i915_trace_driver {
	const char *name;
	bool is_builtin;
	u64 events;
	bool always_prompt;
	const struct i915_trace_target *targets;
	unsigned int target_count;
	u64 optional_targets;
	const struct i915_trace_probe *const *probes;
	const char *const *members;
	unsigned int member_count;
	unsigned long engine_members;
	struct i915_trace_build *build;
	struct i915_trace_owner *owners;
	const char *(*changed)(bool present);
	unsigned long function_members;
	struct i915_trace_site (*site_of)(struct dma_fence *fence);
	const struct file_operations *buffers_fops;
	void (*locate)(const struct drm_gem_object *obj, struct i915_trace_placement *placement);
	const void *(*mapped_object)(const void *private);

	struct list_head link;
	struct i915_trace_hook *hooks;
};

/* It changes only as this module is loaded and unloaded. */
extern struct list_head i915_trace_drivers;

#define i915_trace_for_each_driver(driver) list_for_each_entry(driver, &i915_trace_drivers, link)

bool i915_trace_driver_is_build(const struct i915_trace_driver *driver, const u8 *id, size_t size);

/* For changed(). Returns 0 if there is no function @name, which may begin with "MODULE:". */
unsigned long i915_trace_find_function(const char *name);

/* A kprobe's address, which is what that gives, is past the function's ENDBR if it has one. */
static inline bool i915_trace_is_function(u64 pointer, unsigned long found)
{
	return found && found - pointer <= ENDBR_INSN_SIZE;
}

#endif
