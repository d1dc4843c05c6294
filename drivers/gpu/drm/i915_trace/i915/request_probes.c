// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Events about requests. An i915 request begins with its dma_fence. */
#include <linux/dma-fence.h>
#include <uapi/drm/i915_drm.h>

#include "../core/compat.h"
#include "../core/hooks.h"
#include "../core/reader.h"
#include "../drm/calls.h"
#include "../drm/fence.h"
#include "engine.h"
#include "probes.h"
#include "runtime.h"

struct i915_request;

/* Of i915's own headers. */
#define FENCE_COMPLETE	0
#define EMIT_INVALIDATE BIT(0)
#define EMIT_FLUSH	BIT(1)

#define OWNED_EVENTS                                                                        \
	(I915_TRACE_EVENT(READY) | I915_TRACE_EVENT(HANDOVER) | I915_TRACE_EVENT(PREEMPT) | \
	 I915_TRACE_EVENT(COMPLETE) | I915_TRACE_EVENT(RETIRE) | I915_TRACE_EVENT(RESET))

/* Each of these comes just after a sample of its context's counter. */
#define SAMPLED_EVENTS \
	(I915_TRACE_EVENT(HANDOVER) | I915_TRACE_EVENT(COMPLETE) | I915_TRACE_EVENT(RETIRE))

#define NAMER "i915_fence_get_driver_name"

static unsigned long request_namer; /* the get_driver_name() of a request's ops */

struct i915_trace_owner i915_trace_i915_owners[I915_TRACE_OWNER_SLOTS];

static void forget_owners(void)
{
	i915_trace_owners_forget(i915_trace_i915_owners);
}

const char *i915_trace_request_probes_reset(bool present)
{
	request_namer = present ? i915_trace_find_function(
					  IS_MODULE(CONFIG_DRM_I915) ? "i915:" NAMER : NAMER) :
				  0;
	return request_namer ? NULL : NAMER;
}

/* @fence may point anywhere. */
static bool is_request(const struct dma_fence *fence)
{
	u64 ops, namer;

	return i915_trace_read(&fence->ops, sizeof(ops), &ops) &&
	       i915_trace_read(&((const struct dma_fence_ops *)ops)->get_driver_name, sizeof(namer),
			       &namer) &&
	       i915_trace_is_function(namer, request_namer);
}

static bool driver_may_own(const void *address)
{
	return IS_BUILTIN(CONFIG_DRM_I915) ||
	       (i915_trace_i915_build.module &&
		within_module_core((unsigned long)address, i915_trace_i915_build.module));
}

/* The driver holds a mutex here, so this is never an interrupt. */
static __always_inline void tell_add(struct dma_fence *fence, struct i915_trace_site site)
{
	struct i915_trace_event event = i915_trace_fence_event(I915_TRACE_SUBMIT, fence->context,
							       fence->seqno, site.engine_id);

	i915_trace_emit_submit(site.device, &event, i915_trace_i915_owners, OWNED_EVENTS);
}

static void on_add(void *data, struct i915_request *request)
{
	struct dma_fence *fence = (struct dma_fence *)request;
	struct i915_trace_site site;
	bool is_prompt = false;

	rcu_read_lock_sched();
	site = i915_trace_site_of(fence);
	if (site.device) {
		tell_add(fence, site);
		is_prompt = READ_ONCE(site.device->prompt_completion);
	}
	rcu_read_unlock_sched();

	/*
	 * The request is not yet on an engine, so this only sets a flag under its own lock.
	 * That is a spinlock_t, which may not nest inside RCU-sched.
	 */
	if (is_prompt)
		dma_fence_enable_signaling(fence);
}

static __always_inline void tell_owned(u32 id, struct dma_fence *fence, struct i915_trace_site site,
				       bool guilty)
{
	struct i915_trace_event event = i915_trace_fence_event(id, fence->context, fence->seqno,
							       site.engine_id);

	i915_trace_set(&event, I915_TRACE_FIELD_PID,
		       i915_trace_owner_find(i915_trace_i915_owners, event.ctx, event.seqno));
	i915_trace_set(&event, I915_TRACE_FIELD_GUILTY, guilty);
	if (I915_TRACE_BIT(id) & SAMPLED_EVENTS)
		i915_trace_sample_runtime(site.device, fence);
	i915_trace_emit(site.device, &event, false);
}

static __always_inline void emit_owned(u32 id, void *request, bool guilty)
{
	rcu_read_lock_sched();
	tell_owned(id, request, i915_trace_site_of(request), guilty);
	rcu_read_unlock_sched();
}

/*
 * Every driver's fences come here, and i915 has some that are not requests, and
 * so have no device. Another CPU may have retired a request already.
 */
static void on_signaled(void *data, struct dma_fence *fence)
{
	rcu_read_lock_sched();
	if (driver_may_own(i915_trace_fence_ops(fence)))
		tell_owned(I915_TRACE_COMPLETE, fence, i915_trace_site_find(fence), false);
	rcu_read_unlock_sched();
}

static void on_retire(void *data, struct i915_request *request)
{
	emit_owned(I915_TRACE_RETIRE, request, false);
}

static enum i915_trace_call ioctl_call(unsigned int number)
{
	switch (number) {
	case DRM_I915_GEM_WAIT:
		return I915_TRACE_CALL_WAIT;
	case DRM_I915_GEM_SET_DOMAIN:
		return I915_TRACE_CALL_SET_DOMAIN;
	case DRM_I915_GEM_PREAD:
		return I915_TRACE_CALL_PREAD;
	case DRM_I915_GEM_PWRITE:
		return I915_TRACE_CALL_PWRITE;
	case DRM_I915_GEM_EXECBUFFER2:
		return I915_TRACE_CALL_EXECBUFFER;
	case DRM_I915_GEM_THROTTLE:
		return I915_TRACE_CALL_THROTTLE;
	default:
		return I915_TRACE_CALL_IOCTL;
	}
}

static void emit_wait(u32 id, void *request, u32 outcome)
{
	struct dma_fence *fence = request;
	struct i915_trace_event event;
	struct i915_trace_site site;

	rcu_read_lock_sched();
	site = i915_trace_site_find(fence);
	event = i915_trace_fence_event(id, fence->context, fence->seqno, site.engine_id);
	i915_trace_set(&event, I915_TRACE_FIELD_TID, current->pid);
	i915_trace_set(&event, I915_TRACE_FIELD_OUTCOME, outcome);
	i915_trace_set_call(&event, ioctl_call);
	i915_trace_emit(site.device, &event, i915_trace_blame(&event));
	rcu_read_unlock_sched();
}

static void on_wait_begin(void *data, struct i915_request *request, unsigned int flags)
{
	emit_wait(I915_TRACE_WAIT_BEGIN, request, 0);
}

static void on_wait_end(void *data, struct i915_request *request)
{
	emit_wait(I915_TRACE_WAIT_END, request,
		  i915_trace_wait_outcome((struct dma_fence *)request));
}

static void *first_argument(struct pt_regs *regs)
{
	return (void *)regs_get_kernel_argument(regs, 0);
}

/* The request is found through an offset here, so nothing in it is called or trusted. */
static int on_submit_notify(struct kprobe *kp, struct pt_regs *regs)
{
	int offset = READ_ONCE(i915_trace_i915_build.offsets[I915_TRACE_OFFSET_REQUEST_SUBMIT]);
	const struct dma_fence *fence = first_argument(regs) - offset;
	struct i915_trace_event event;
	const void *engine, *i915;
	u64 ctx, seqno;

	if ((u32)regs_get_kernel_argument(regs, 1) != FENCE_COMPLETE || offset < 0 ||
	    !i915_trace_read(&fence->context, sizeof(ctx), &ctx) ||
	    !i915_trace_read(&fence->seqno, sizeof(seqno), &seqno))
		return 0;

	engine = i915_trace_engine_of(fence);
	event = i915_trace_fence_event(I915_TRACE_READY, ctx, seqno, i915_trace_engine_id(engine));
	i915_trace_set(&event, I915_TRACE_FIELD_PID,
		       i915_trace_owner_find(i915_trace_i915_owners, ctx, seqno));
	i915 = i915_trace_peek_pointer(engine, I915_TRACE_OFFSET_ENGINE_I915);

	rcu_read_lock_sched();
	i915_trace_emit(i915_trace_device_of_drm(i915), &event, false);
	rcu_read_unlock_sched();
	return 0;
}

/* Where no BTF has vouched for the function, its argument must prove to be a request. */
static struct dma_fence *request_argument(struct kprobe *kp, struct pt_regs *regs)
{
	struct dma_fence *fence = first_argument(regs);

	if (likely(i915_trace_hook_is_checked(kp)) || is_request(fence))
		return fence;

	kp->nmissed++;
	return NULL;
}

static void emit_argument(u32 id, struct kprobe *kp, struct pt_regs *regs, bool guilty)
{
	struct dma_fence *fence = request_argument(kp, regs);

	if (fence)
		emit_owned(id, fence, guilty);
}

static bool has_completed(const struct dma_fence *fence)
{
	u64 reached;

	return i915_trace_read(i915_trace_peek_pointer(fence, I915_TRACE_OFFSET_REQUEST_HWSP_SEQNO),
			       sizeof(u32), &reached) &&
	       (s32)(reached - fence->seqno) >= 0;
}

/* A preempted request may have completed meanwhile. The driver is about to see that, and skip it. */
static int on_handover(struct kprobe *kp, struct pt_regs *regs)
{
	struct dma_fence *fence = request_argument(kp, regs);

	if (fence && !has_completed(fence))
		emit_owned(I915_TRACE_HANDOVER, fence, false);
	return 0;
}

struct i915_trace_site i915_trace_request_site(struct dma_fence *fence)
{
	return driver_may_own(i915_trace_fence_ops(fence)) ? i915_trace_site_find(fence) :
							     (struct i915_trace_site){};
}

static bool priority_of(const struct dma_fence *request, s32 *priority)
{
	const void *context = i915_trace_peek_pointer(request, I915_TRACE_OFFSET_REQUEST_CONTEXT);
	u64 value;

	if (!i915_trace_peek(i915_trace_peek_pointer(context, I915_TRACE_OFFSET_CONTEXT_GEM),
			     I915_TRACE_OFFSET_CONTEXT_PRIORITY, &value))
		return false;
	*priority = value;
	return true;
}

static void emit_dependency(struct dma_fence *request, struct dma_fence *signaller)
{
	bool is_request = i915_trace_request_site(signaller).device;
	s32 priority, on_priority;

	/* The driver skips it too, and so nothing may signal it for a long time. */
	if (is_request && has_completed(signaller))
		return;
	i915_trace_emit_dependency(request, i915_trace_site_of(request), signaller,
				   is_request && priority_of(request, &priority) &&
					   priority_of(signaller, &on_priority) &&
					   on_priority < priority);
}

/* Implicit fences, in-fences and sync objects all come here, before the driver chooses a semaphore. */
static int on_await(struct kprobe *kp, struct pt_regs *regs)
{
	struct dma_fence *fence = (struct dma_fence *)regs_get_kernel_argument(regs, 1);
	struct dma_fence *request = first_argument(regs), **members;
	unsigned int i, count;

	if (fence->context == request->context)
		return 0;

	rcu_read_lock_sched();
	count = i915_trace_fence_members(&fence, &members);
	for (i = 0; i < count; i++)
		if (members[i]->context != request->context &&
		    !test_bit(DMA_FENCE_FLAG_SIGNALED_BIT, &members[i]->flags))
			emit_dependency(request, members[i]);
	rcu_read_unlock_sched();
	return 0;
}

static int on_preempt(struct kprobe *kp, struct pt_regs *regs)
{
	emit_argument(I915_TRACE_PREEMPT, kp, regs, false);
	return 0;
}

static int on_reset(struct kprobe *kp, struct pt_regs *regs)
{
	emit_argument(I915_TRACE_RESET, kp, regs, (u8)regs_get_kernel_argument(regs, 1));
	return 0;
}

static int on_flush(struct kprobe *kp, struct pt_regs *regs)
{
	struct dma_fence *fence = request_argument(kp, regs);
	u32 mode = regs_get_kernel_argument(regs, 1);
	struct i915_trace_event event;

	if (!fence)
		return 0;

	event = i915_trace_fence_event(I915_TRACE_FLUSH, fence->context, fence->seqno, 0);
	if (mode & EMIT_FLUSH)
		i915_trace_set(&event, I915_TRACE_FIELD_FLUSH_DOMAINS, I915_TRACE_GPU_DOMAINS);
	if (mode & EMIT_INVALIDATE)
		i915_trace_set(&event, I915_TRACE_FIELD_INVALIDATE_DOMAINS, I915_TRACE_GPU_DOMAINS);

	rcu_read_lock_sched();
	i915_trace_emit(i915_trace_device_of_request(fence), &event, false);
	rcu_read_unlock_sched();
	return 0;
}

const struct i915_trace_probe i915_trace_request_probes[] = {
	{ I915_TRACE_AT(i915_request_add),
	  .also_serves = OWNED_EVENTS | I915_TRACE_EVENT(DEPENDENCY) |
			 I915_TRACE_EVENT(PROMPT_COMPLETION),
	  .prepare = forget_owners, .tracepoint = on_add },
	{ I915_TRACE_AT(dma_fence_signaled), .also_serves = I915_TRACE_EVENT(RUNTIME),
	  .tracepoint = on_signaled },
	{ I915_TRACE_AT(i915_request_retire), .also_serves = I915_TRACE_EVENT(RUNTIME),
	  .tracepoint = on_retire },
	{ I915_TRACE_AT(i915_request_wait_begin), .tracepoint = on_wait_begin },
	{ I915_TRACE_AT(i915_request_wait_end), .tracepoint = on_wait_end },
	{ I915_TRACE_AT(submit_notify), .entry = on_submit_notify },
	{ I915_TRACE_AT(i915_request_await_dma_fence), .needs_check = true, .entry = on_await },
	{ I915_TRACE_AT(__i915_request_submit), .also_serves = I915_TRACE_EVENT(RUNTIME),
	  .entry = on_handover },
	{ I915_TRACE_AT(__i915_request_unsubmit), .entry = on_preempt },
	{ I915_TRACE_AT(__i915_request_reset), .entry = on_reset },
	{ I915_TRACE_AT(gen2_emit_flush), .entry = on_flush },
	{ I915_TRACE_AT(gen4_emit_flush_rcs), .entry = on_flush },
	{ I915_TRACE_AT(gen4_emit_flush_vcs), .entry = on_flush },
	{ I915_TRACE_AT(gen6_emit_flush_rcs), .entry = on_flush },
	{ I915_TRACE_AT(gen6_emit_flush_vcs), .entry = on_flush },
	{ I915_TRACE_AT(gen6_emit_flush_xcs), .entry = on_flush },
	{ I915_TRACE_AT(gen7_emit_flush_rcs), .entry = on_flush },
	{ I915_TRACE_AT(gen8_emit_flush_rcs), .entry = on_flush },
	{ I915_TRACE_AT(gen8_emit_flush_xcs), .entry = on_flush },
	{ I915_TRACE_AT(gen11_emit_flush_rcs), .entry = on_flush },
	{ I915_TRACE_AT(gen12_emit_flush_rcs), .entry = on_flush },
	{ I915_TRACE_AT(gen12_emit_flush_xcs), .entry = on_flush },
	{},
};
