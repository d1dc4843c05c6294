// SPDX-License-Identifier: GPL-2.0 OR MIT
/*
 * The way of a frame to the screen: the requests that use its buffer, the commit that
 * asks for the buffer to be shown, and the flip that shows it. Nothing here takes a
 * reference to a vblank, so vblanks are seen only while somebody else wants them.
 */
#include <drm/drm_atomic.h>
#include <drm/drm_framebuffer.h>
#include <drm/drm_gem.h>
#include <drm/drm_vblank.h>
#include <uapi/drm/i915_trace_drm.h>

#include "../core/read.h"
#include "../core/reader.h"
#include "display.h"
#include "fence.h"
#include "gem.h"

#ifdef HAVE_DRM_ATOMIC_COMMIT
#define drm_atomic_state drm_atomic_commit
#endif

static void emit_buffer(struct i915_trace_device *device, struct i915_trace_event *event,
			const struct drm_gem_object *obj, const struct dma_fence *fence)
{
	struct i915_trace_event more = {};

	event->obj = i915_trace_opaque_id(obj);
	i915_trace_set(event, I915_TRACE_FIELD_PID, current->tgid);
	if (fence) {
		i915_trace_set(&more, I915_TRACE_FIELD_ON_CTX, fence->context);
		i915_trace_set(&more, I915_TRACE_FIELD_ON_SEQNO, fence->seqno);
	}
	i915_trace_emit_continued(device, event, &more, current);
}

/* Any driver's reservations come here, and not all of them lie in a GEM object. */
void i915_trace_emit_access(struct pt_regs *regs, const struct i915_trace_build *build,
			    bool (*is_framebuffer)(const void *obj))
{
	struct dma_resv *resv = (struct dma_resv *)regs_get_kernel_argument(regs, 0);
	const struct drm_gem_object *obj = container_of(resv, struct drm_gem_object, _resv);
	enum dma_resv_usage usage = (u32)regs_get_kernel_argument(regs, 2);
	struct i915_trace_event event = { .id = I915_TRACE_ACCESS };
	struct i915_trace_device *device;
	u64 own_resv;

	if ((usage != DMA_RESV_USAGE_WRITE && usage != DMA_RESV_USAGE_READ) ||
	    !i915_trace_read(&obj->resv, sizeof(void *), &own_resv) ||
	    own_resv != (unsigned long)resv)
		return;

	rcu_read_lock_sched();
	device = i915_trace_device_of_drm(i915_trace_drm_of_object(obj));
	if (device && device->driver->build == build &&
	    (READ_ONCE(obj->dma_buf) || (is_framebuffer && is_framebuffer(obj)))) {
		i915_trace_set(&event, I915_TRACE_FIELD_WRITE, usage == DMA_RESV_USAGE_WRITE);
		emit_buffer(device, &event, obj,
			    (const struct dma_fence *)regs_get_kernel_argument(regs, 1));
	}
	rcu_read_unlock_sched();
}

static void emit_commit(struct i915_trace_device *device, struct drm_plane_state *plane,
			const struct drm_crtc_state *screen)
{
	struct i915_trace_event event = { .id = I915_TRACE_COMMIT };
	struct dma_fence **members;
	unsigned int count;

	/* With no event, there will be no flip. */
	if (!screen || !screen->event)
		return;

	count = plane->fence ? i915_trace_fence_members(&plane->fence, &members) : 0;
	i915_trace_set(&event, I915_TRACE_FIELD_SCREEN, plane->crtc->index);
	i915_trace_set(&event, I915_TRACE_FIELD_PLANE, plane->plane->index);
	i915_trace_set(&event, I915_TRACE_FIELD_ASYNC, screen->async_flip);
	emit_buffer(device, &event, plane->fb->obj[0], count ? members[count - 1] : NULL);
}

/* By here only a signal can stop a commit, which is then tried again, and its caller still has the state to itself. */
static int on_commit(struct kprobe *kp, struct pt_regs *regs)
{
	struct drm_atomic_state *state = (void *)regs_get_kernel_argument(regs, 0);
	struct i915_trace_device *device;
	struct drm_plane_state *next;
	struct drm_plane *plane;
	int i;

	rcu_read_lock_sched();
	device = i915_trace_device_of_drm(state->dev);
	if (device) {
		for_each_new_plane_in_state(state, plane, next, i)
			if (next->fb && next->crtc && plane->type != DRM_PLANE_TYPE_CURSOR)
				emit_commit(device, next,
					    drm_atomic_get_new_crtc_state(state, next->crtc));
	}
	rcu_read_unlock_sched();
	return 0;
}

static void emit_screen(u32 id, const struct drm_device *drm, unsigned int screen, u64 vblank,
			ktime_t time)
{
	struct i915_trace_event event = { .id = id };

	i915_trace_set(&event, I915_TRACE_FIELD_SCREEN, screen);
	i915_trace_set(&event, I915_TRACE_FIELD_VBLANK, vblank);
	i915_trace_set(&event, I915_TRACE_FIELD_AT_NS, ktime_to_ns(time));
	i915_trace_emit_on(drm, &event, false);
}

/* Each commit has such an event, asked for or not. One with no completion is a wait for a vblank. */
static int on_event_sent(struct kprobe *kp, struct pt_regs *regs)
{
	const struct drm_pending_vblank_event *sent = (void *)regs_get_kernel_argument(regs, 1);

	if (sent->base.completion)
		emit_screen(I915_TRACE_FLIP, (void *)regs_get_kernel_argument(regs, 0), sent->pipe,
			    regs_get_kernel_argument(regs, 2), regs_get_kernel_argument(regs, 3));
	return 0;
}

/* Returning 1 spares the return probe. */
static int enter_vblank(struct kretprobe_instance *call, struct pt_regs *regs)
{
	const struct drm_crtc *crtc = (void *)regs_get_kernel_argument(regs, 0);
	bool is_ours;

	rcu_read_lock_sched();
	is_ours = i915_trace_device_of_drm(crtc->dev);
	rcu_read_unlock_sched();
	*(const struct drm_crtc **)call->data = crtc;
	return !is_ours;
}

/* The call has just stored the count and the time. Only a later vblank changes them. */
static int leave_vblank(struct kretprobe_instance *call, struct pt_regs *regs)
{
	const struct drm_crtc *crtc = *(const struct drm_crtc **)call->data;
	const struct drm_vblank_crtc *vblank;

	if (!(u8)regs_return_value(regs))
		return 0;
	vblank = &crtc->dev->vblank[crtc->index];
	emit_screen(I915_TRACE_VBLANK, crtc->dev, crtc->index, atomic64_read(&vblank->count),
		    READ_ONCE(vblank->time));
	return 0;
}

#define AT(name) .target = I915_TRACE_DRM_TARGET_##name, .needs_check = true

const struct i915_trace_probe i915_trace_display_probes[] = {
	{ AT(drm_atomic_helper_swap_state), .entry = on_commit },
	{ AT(send_vblank_event), .entry = on_event_sent },
	{ AT(drm_crtc_handle_vblank), .enter = enter_vblank, .leave = leave_vblank,
	  .data_size = sizeof(struct drm_crtc *) },
	{},
};
