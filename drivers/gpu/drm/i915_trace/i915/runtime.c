// SPDX-License-Identifier: GPL-2.0 OR MIT
/*
 * The GPU saves the counter in the context's image as it switches the context out. The driver
 * keeps that image mapped while the context is pinned, so reading it involves no register.
 */
#include "runtime.h"

#include "../core/reader.h"
#include "../drm/fence.h"
#include "probes.h"

static void emit(struct i915_trace_device *device, const void *context, u32 ctx, u32 seqno)
{
	const void *state = i915_trace_peek_pointer(context, I915_TRACE_OFFSET_CONTEXT_STATE);
	const void *engine = i915_trace_peek_pointer(context, I915_TRACE_OFFSET_CONTEXT_ENGINE);
	const void *gt = i915_trace_peek_pointer(engine, I915_TRACE_OFFSET_ENGINE_GT);
	struct i915_trace_event event = i915_trace_fence_event(I915_TRACE_RUNTIME, ctx, seqno, 0);
	u64 ticks, hz, period_ns;

	/* Up to Haswell a context has no image. */
	if (!i915_trace_read(state + I915_TRACE_STATE_TIMESTAMP, sizeof(u32), &ticks) ||
	    !i915_trace_peek(gt, I915_TRACE_OFFSET_GT_CLOCK_HZ, &hz) ||
	    !i915_trace_peek(gt, I915_TRACE_OFFSET_GT_CLOCK_PERIOD, &period_ns))
		return;

	i915_trace_set(&event, I915_TRACE_FIELD_TICKS, ticks);
	i915_trace_set(&event, I915_TRACE_FIELD_KHZ, i915_trace_runtime_khz(hz, period_ns));
	i915_trace_emit(device, &event, false);
}

/* Another CPU may be retiring @request, but its context is freed only after a grace period. */
void __i915_trace_sample_runtime(struct i915_trace_device *device, const struct dma_fence *request)
{
	emit(device, i915_trace_peek_pointer(request, I915_TRACE_OFFSET_REQUEST_CONTEXT),
	     request->context, request->seqno);
}

/* A request's last sample may come before the switch. A context is unpinned only after it. */
static int on_unpin(struct kprobe *kp, struct pt_regs *regs)
{
	const void *context = (const void *)regs_get_kernel_argument(regs, 0);
	const void *engine = i915_trace_peek_pointer(context, I915_TRACE_OFFSET_CONTEXT_ENGINE);
	const void *timeline = i915_trace_peek_pointer(context, I915_TRACE_OFFSET_CONTEXT_TIMELINE);
	const void *i915 = i915_trace_peek_pointer(engine, I915_TRACE_OFFSET_ENGINE_I915);
	u64 ctx;

	rcu_read_lock_sched();
	if (i915_trace_peek(timeline, I915_TRACE_OFFSET_TIMELINE_CONTEXT, &ctx))
		emit(i915_trace_device_of_drm(i915), context, ctx, 0);
	rcu_read_unlock_sched();
	return 0;
}

const struct i915_trace_probe i915_trace_runtime_probes[] = {
	{ I915_TRACE_AT(lrc_unpin), .needs_check = true, .entry = on_unpin },
	{},
};
