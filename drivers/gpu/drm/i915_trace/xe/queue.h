/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* Reads xe's private structures, and finds the queue of a job or a fence. */
#ifndef I915_TRACE_XE_QUEUE_H
#define I915_TRACE_XE_QUEUE_H

#include <linux/dma-fence.h>
#include <uapi/drm/i915_trace_xe.h>

#include "../core/device.h"
#include "../core/read.h"

extern struct i915_trace_build i915_trace_xe_build;

#define I915_TRACE_XE_SIZE(name, structure, member, size, type) size,

/* Negative if it is unknown. */
#define xe_offset(name) READ_ONCE(i915_trace_xe_build.offsets[I915_TRACE_XE_##name])

/* These give 0 for what cannot be read. */
#define xe_peek(base, name)   i915_trace_xe_peek(base, I915_TRACE_XE_##name)
#define xe_follow(base, name) ((void *)(unsigned long)xe_peek(base, name))

static __always_inline u64 i915_trace_xe_peek(const void *base, enum i915_trace_xe_member member)
{
	static const u8 sizes[] = { I915_TRACE_XE_MEMBERS(I915_TRACE_XE_SIZE) };
	int offset = READ_ONCE(i915_trace_xe_build.offsets[member]);
	u64 value;

	return offset >= 0 && i915_trace_read(base + offset, sizes[member], &value) ? value : 0;
}

const char *i915_trace_xe_changed(bool present);

/*
 * Whether it is one by which xe orders its own work, such as an invalidation of a TLB.
 * That cannot be told if xe is built in.
 */
bool i915_trace_xe_is_internal(const struct dma_fence *fence);
/* NULL unless it is the fence that userspace knows a job by: the scheduler's "finished". */
const void *i915_trace_xe_queue_of(const struct dma_fence *fence);
/* An enum i915_trace_job, or 0. */
u32 i915_trace_xe_job_kind(const void *queue);

/* These need RCU-sched. */
struct i915_trace_site i915_trace_xe_queue_site(const void *queue);
struct i915_trace_site i915_trace_xe_site_of(struct dma_fence *fence);

#endif
