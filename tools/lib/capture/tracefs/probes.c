// SPDX-License-Identifier: MIT
#include "capture/tracefs/probes.h"

#include "base/text.h"
#include "base/util.h"

#define M(name) (I915_TRACE_OFFSET_##name + 1)
/* Steps that are no members: the counter's place in the saved registers, and offset 0. */
#define TIMESTAMP    (MEMBER_COUNT + 1)
#define START	     (MEMBER_COUNT + 2)
#define XE_TIMESTAMP (MEMBER_COUNT + 3)
/* From a scheduler's pair of fences, the members of the second. */
#define FINISHED_CONTEXT (MEMBER_COUNT + 4)
#define FINISHED_SEQNO	 (MEMBER_COUNT + 5)
/* From a commit's array of screens, the new state of each. */
#define NEW_STATE(pipe) (MEMBER_COUNT + 6 + (pipe))

#define AT(name)    I915_TRACE_TARGET_##name
#define X(name)	    (XE_FIRST_MEMBER + I915_TRACE_XE_##name + 1)
#define XE_AT(name) (XE_FIRST_TARGET + I915_TRACE_XE_TARGET_##name)
#define FOR_I915    .driver = DRIVER_I915
#define FOR_XE	    .driver = DRIVER_XE

/* clang-format off */

#define FETCH(value, from, within, type, ...) { VALUE_##value, from, type, within, { __VA_ARGS__ }, false }
#define RAW(value, from, type) FETCH(value, from, 0, type, 0)

#define FENCE(which, from, within) \
	FETCH(which##CTX, from, within, "u32", M(FENCE_CONTEXT)), \
	FETCH(which##SEQNO, from, within, "u32", M(FENCE_SEQNO))
#define REQUEST(which, from, within) \
	FENCE(which, from, within), \
	FETCH(which##CLASS, from, within, "u16", M(REQUEST_ENGINE), M(ENGINE_CLASS)), \
	FETCH(which##INSTANCE, from, within, "u16", M(REQUEST_ENGINE), M(ENGINE_INSTANCE)), \
	FETCH(which##CARD, from, within, "u32", M(REQUEST_ENGINE), M(ENGINE_I915), M(DRM_PRIMARY), M(MINOR_INDEX))
#define PRIORITY(which, from, within) \
	FETCH(which##GEM_CONTEXT, from, within, "u64", M(REQUEST_CONTEXT), M(CONTEXT_GEM)), \
	FETCH(which##PRIORITY, from, within, "u32", M(REQUEST_CONTEXT), M(CONTEXT_GEM), M(CONTEXT_PRIORITY))

/* The arguments are the steps from the first argument to the context, each with its comma. */
#define SAMPLE(...) \
	{ VALUE_STATE, "$arg1", "u64", 0, { __VA_ARGS__ M(CONTEXT_STATE) }, true }, \
	{ VALUE_TICKS, "$arg1", "u32", 0, { __VA_ARGS__ M(CONTEXT_STATE), TIMESTAMP }, true }, \
	{ VALUE_HZ, "$arg1", "u32", 0, { __VA_ARGS__ M(CONTEXT_ENGINE), M(ENGINE_GT), M(GT_CLOCK_HZ) }, true }, \
	{ VALUE_PERIOD, "$arg1", "u32", 0, { __VA_ARGS__ M(CONTEXT_ENGINE), M(ENGINE_GT), M(GT_CLOCK_PERIOD) }, true }

/* These two take steps to xe's queue in the same way. */
#define QUEUE_CARD(...) \
	FETCH(CARD, "$arg1", 0, "u32", __VA_ARGS__ X(QUEUE_GT), X(GT_TILE), X(TILE_DEVICE), M(DRM_PRIMARY), M(MINOR_INDEX))
#define QUEUE_SAMPLE(...) \
	{ VALUE_SIZE, "$arg1", "u32", 0, { __VA_ARGS__ X(QUEUE_CONTEXTS), X(CONTEXT_RING) }, true }, \
	{ VALUE_TICKS, "$arg1", "u32", 0, { __VA_ARGS__ X(QUEUE_CONTEXTS), X(CONTEXT_BUFFER), X(BUFFER_MAP), XE_TIMESTAMP }, true }, \
	{ VALUE_HZ, "$arg1", "u32", 0, { __VA_ARGS__ X(QUEUE_GT), X(GT_CLOCK_HZ) }, true }
#define JOB \
	FETCH(CTX, "$arg1", 0, "u32", X(JOB_FENCES), FINISHED_CONTEXT), \
	FETCH(SEQNO, "$arg1", 0, "u32", X(JOB_FENCES), FINISHED_SEQNO), \
	FETCH(CLASS, "$arg1", 0, "u32", X(JOB_QUEUE), X(QUEUE_CLASS)), \
	FETCH(INSTANCE, "$arg1", 0, "u32", X(JOB_QUEUE), X(QUEUE_INSTANCES)), \
	FETCH(WIDTH, "$arg1", 0, "u16", X(JOB_QUEUE), X(QUEUE_WIDTH)), \
	FETCH(QUEUE_FLAGS, "$arg1", 0, "u64", X(JOB_QUEUE), X(QUEUE_FLAGS)), \
	FETCH(VM, "$arg1", 0, "u64", X(JOB_QUEUE), X(QUEUE_VM)), \
	FETCH(VM_FLAGS, "$arg1", 0, "u64", X(JOB_QUEUE), X(QUEUE_VM), X(VM_FLAGS)), \
	QUEUE_CARD(X(JOB_QUEUE),)
#define OBJECT(from) \
	RAW(OBJECT, from, "u64"), FETCH(SIZE, from, 0, "u64", M(OBJECT_SIZE)), \
	FETCH(CARD, from, 0, "u32", M(OBJECT_DEVICE), M(DRM_PRIMARY), M(MINOR_INDEX))

#define IOCTL(target, how, whose) \
	{ target, HIT_IOCTL, { FETCH(CARD, "$arg1", 0, "u32", M(DRM_PRIMARY), M(MINOR_INDEX)) }, \
	  .via = I915_TRACE_VIA_##how, .driver = (whose) }, \
	{ target, HIT_IOCTL_END, { RAW(ARGUMENT, "$retval", "u32") }, .is_return = true, .driver = (whose) }
#define CALLBACK(name, how) \
	{ AT(name), HIT_CALLBACK, { RAW(ARGUMENT, "$arg1", "u64"), FENCE(, "$arg1", 0) }, .via = I915_TRACE_VIA_##how }, \
	{ AT(name), HIT_CALLBACK_END, .is_return = true }

#define ACCESS \
	RAW(OBJECT, "$arg1", "u64"), RAW(ARGUMENT, "$arg3", "u32"), FENCE(, "$arg2", 0), \
	FETCH(STATE, "$arg1", M(OBJECT_OWN_RESV), "u64", M(OBJECT_RESV)), \
	FETCH(BUFFER, "$arg1", M(OBJECT_OWN_RESV), "u64", M(OBJECT_DMA_BUF)), \
	FETCH(CARD, "$arg1", M(OBJECT_OWN_RESV), "u32", M(OBJECT_DEVICE), M(DRM_PRIMARY), M(MINOR_INDEX))
#define ASYNC(pipe) FETCH(ASYNC + (pipe), "$arg1", 0, "u8", M(COMMIT_CRTCS), NEW_STATE(pipe), M(CRTC_ASYNC))

/* No pointer is followed from a fence that may be another driver's. */
const struct probe probes[] = {
	{ AT(submit_notify), HIT_READY, FOR_I915, .fetches = {
		REQUEST(, "$arg1", M(REQUEST_SUBMIT)), RAW(ARGUMENT, "$arg2", "u32") } },
	{ AT(__i915_request_submit), HIT_HANDOVER, FOR_I915, .fetches = {
		REQUEST(, "$arg1", 0), SAMPLE(M(REQUEST_CONTEXT),),
		FETCH(REACHED, "$arg1", 0, "u32", M(REQUEST_HWSP_SEQNO), START) } },
	{ AT(__i915_request_unsubmit), HIT_PREEMPT, FOR_I915, .fetches = { REQUEST(, "$arg1", 0) } },
	{ AT(__i915_request_reset), HIT_RESET, FOR_I915, .fetches = { REQUEST(, "$arg1", 0), RAW(ARGUMENT, "$arg2", "u8") } },

	{ FETCHED_TARGET_i915_request_retire, HIT_SAMPLE, FOR_I915, .fetches = {
		REQUEST(, "$arg1", 0), SAMPLE(M(REQUEST_CONTEXT),) } },
	{ AT(lrc_unpin), HIT_SAMPLE, FOR_I915, .fetches = {
		FETCH(CTX, "$arg1", 0, "u32", M(CONTEXT_TIMELINE), M(TIMELINE_CONTEXT)),
		FETCH(CARD, "$arg1", 0, "u32", M(CONTEXT_ENGINE), M(ENGINE_I915), M(DRM_PRIMARY), M(MINOR_INDEX)),
		SAMPLE() } },

	{ AT(i915_request_await_dma_fence), HIT_AWAIT, FOR_I915, .fetches = { REQUEST(, "$arg1", 0) } },
	{ FETCHED_TARGET_i915_sched_node_add_dependency, HIT_NEEDS_REQUEST, FOR_I915, .fetches = {
		REQUEST(, "$arg1", M(REQUEST_SCHED)), PRIORITY(, "$arg1", M(REQUEST_SCHED)),
		REQUEST(OTHER_, "$arg2", M(REQUEST_SCHED)), PRIORITY(OTHER_, "$arg2", M(REQUEST_SCHED)),
		RAW(ARGUMENT, "$arg3", "u32") } },
	{ FETCHED_TARGET_i915_sw_fence_await_dma_fence, HIT_NEEDS_FENCE, FOR_I915, .fetches = {
		FENCE(, "$arg1", M(REQUEST_SUBMIT)), FENCE(OTHER_, "$arg2", 0),
		FETCH(FLAGS, "$arg2", 0, "u64", M(FENCE_FLAGS)) } },

	{ FETCHED_TARGET_drm_sched_job_add_dependency, HIT_JOB_NEEDS, FOR_XE, .fetches = {
		RAW(OBJECT, "$arg1", "u64"), RAW(ARGUMENT, "$arg2", "u64"), FENCE(, "$arg2", 0),
		FETCH(FLAGS, "$arg2", 0, "u64", M(FENCE_FLAGS)) } },
	{ FETCHED_TARGET_xe_sched_job_push, HIT_JOB_PUSH, FOR_XE, .fetches = {
		JOB, QUEUE_SAMPLE(X(JOB_QUEUE),), RAW(OBJECT, "$arg1", "u64") } },
	{ FETCHED_TARGET_guc_exec_queue_run_job, HIT_JOB_RUN, FOR_XE, .also_gives = EVENT_BIT(READY), .fetches = {
		JOB, QUEUE_SAMPLE(X(JOB_QUEUE),) } },
	{ FETCHED_TARGET_drm_sched_fence_finished, HIT_JOB_DONE, FOR_XE, .fetches = {
		FETCH(CTX, "$arg1", 0, "u32", FINISHED_CONTEXT), FETCH(SEQNO, "$arg1", 0, "u32", FINISHED_SEQNO) } },
	{ FETCHED_TARGET_guc_exec_queue_free_job, HIT_JOB_FREE, FOR_XE, .fetches = {
		JOB, QUEUE_SAMPLE(X(JOB_QUEUE),) } },
	{ FETCHED_TARGET_xe_sched_job_set_error, HIT_JOB_ERROR, FOR_XE, .fetches = {
		JOB, RAW(ARGUMENT, "$arg2", "u32"),
		FETCH(QUEUE_STATE, "$arg1", 0, "u32", X(JOB_QUEUE), X(QUEUE_GUC), X(GUC_STATE)) } },
	{ XE_AT(xe_exec_queue_update_run_ticks), HIT_QUEUE_SAMPLE, FOR_XE, .fetches = {
		FETCH(CTX, "$arg1", 0, "u32", X(QUEUE_ENTITY), X(ENTITY_CONTEXT)), QUEUE_CARD(), QUEUE_SAMPLE() } },
	{ FETCHED_TARGET_dma_fence_wait_timeout, HIT_JOB_WAIT, FOR_XE, .also_gives = WAIT_EVENTS, .fetches = {
		FENCE(, "$arg1", 0), FETCH(FLAGS, "$arg1", 0, "u64", M(FENCE_FLAGS)) } },
	{ FETCHED_TARGET_dma_fence_wait_timeout, HIT_JOB_WAIT_END, FOR_XE, .also_gives = WAIT_EVENTS, .is_return = true,
	  .fetches = { RAW(ARGUMENT, "$retval", "u64") } },
	IOCTL(XE_AT(xe_wait_user_fence_ioctl), USER_FENCE, DRIVER_XE),
	{ XE_AT(ttm_bo_init_reserved), HIT_CREATE, FOR_XE, .fetches = { OBJECT("$arg2"), RAW(ARGUMENT, "$arg3", "u32") } },
	{ XE_AT(xe_ttm_bo_destroy), HIT_DESTROY, FOR_XE, .fetches = { OBJECT("$arg1") } },

	{ AT(sched_switch), HIT_SWITCH, .fetches = { RAW(ARGUMENT, "prev_state", ""), RAW(TID, "next_pid", "") } },
	{ AT(sched_waking), HIT_WAKING, .fetches = { RAW(TID, "pid", "") } },
	IOCTL(AT(drm_syncobj_wait_ioctl), SYNCOBJ, NULL),
	IOCTL(AT(drm_syncobj_timeline_wait_ioctl), SYNCOBJ, NULL),
	{ AT(dma_fence_add_callback), HIT_ADD_CALLBACK, .fetches = {
		FENCE(, "$arg1", 0), FETCH(FLAGS, "$arg1", 0, "u64", M(FENCE_FLAGS)) } },
	{ AT(dma_fence_chain_cb), HIT_MEMBER_SIGNALLED, .fetches = {
		FENCE(, "$arg1", 0), FENCE(OTHER_, "$arg2", M(CHAIN_CB)) } },
	{ FETCHED_TARGET_dma_fence_array_cb_func, HIT_MEMBER_SIGNALLED, .fetches = {
		FENCE(, "$arg1", 0),
		FETCH(OTHER_CTX, "$arg2", 0, "u32", M(ARRAY_CB_ARRAY), M(FENCE_CONTEXT)),
		FETCH(OTHER_SEQNO, "$arg2", 0, "u32", M(ARRAY_CB_ARRAY), M(FENCE_SEQNO)) } },
	CALLBACK(syncobj_wait_fence_func, SYNCOBJ),
	CALLBACK(syncobj_eventfd_entry_fence_func, SYNCOBJ),
	CALLBACK(fence_check_cb_func, SYNC_FILE),
	CALLBACK(dma_buf_poll_cb, DMA_BUF),

	{ AT(dma_resv_add_fence), HIT_ACCESS, FOR_I915, .needs_buffer = true, .fetches = {
		ACCESS, FETCH(FRONTBUFFER, "$arg1", M(OBJECT_OWN_RESV), "u64", M(OBJECT_FRONTBUFFER)) } },
	{ XE_AT(dma_resv_add_fence), HIT_ACCESS, FOR_XE, .needs_buffer = true, .fetches = {
		ACCESS, RAW(FRONTBUFFER, "\\0", "u64") } },
	{ FETCHED_TARGET_intel_prepare_plane_fb, HIT_PLANE, .fetches = {
		FETCH(PLANE, "$arg1", 0, "u32", M(PLANE_INDEX)), FETCH(ARGUMENT, "$arg1", 0, "u32", M(PLANE_TYPE)),
		FETCH(STATE, "$arg2", 0, "u64", M(PLANE_COMMIT)),
		FETCH(BUFFER, "$arg2", 0, "u64", M(PLANE_FB)),
		FETCH(OBJECT, "$arg2", 0, "u64", M(PLANE_FB), M(FB_OBJECTS)),
		FETCH(SCREEN, "$arg2", 0, "u32", M(PLANE_CRTC), M(CRTC_INDEX)),
		FETCH(CARD, "$arg2", 0, "u32", M(PLANE_CRTC), M(CRTC_DEVICE), M(DRM_PRIMARY), M(MINOR_INDEX)),
		FETCH(FENCE, "$arg2", 0, "u64", M(PLANE_FENCE)),
		FETCH(CTX, "$arg2", 0, "u32", M(PLANE_FENCE), M(FENCE_CONTEXT)),
		FETCH(SEQNO, "$arg2", 0, "u32", M(PLANE_FENCE), M(FENCE_SEQNO)) } },
	{ AT(drm_atomic_helper_swap_state), HIT_COMMIT, .fetches = {
		RAW(STATE, "$arg1", "u64"), ASYNC(0), ASYNC(1), ASYNC(2), ASYNC(3) } },
	{ AT(send_vblank_event), HIT_FLIP, .fetches = {
		FETCH(CARD, "$arg1", 0, "u32", M(DRM_PRIMARY), M(MINOR_INDEX)),
		FETCH(SCREEN, "$arg2", 0, "u32", M(SENT_PIPE)), FETCH(ARGUMENT, "$arg2", 0, "u64", M(SENT_COMPLETION)),
		RAW(VBLANK, "$arg3", "u32"), RAW(AT, "$arg4", "u64") } },
	{ AT(drm_crtc_handle_vblank), HIT_INTERRUPT, .fetches = {
		FETCH(CARD, "$arg1", 0, "u32", M(CRTC_DEVICE), M(DRM_PRIMARY), M(MINOR_INDEX)) } },
	{ FETCHED_TARGET_drm_vblank_event, HIT_VBLANK, .fetches = {
		RAW(SCREEN, "crtc", ""), RAW(VBLANK, "seq", ""), RAW(AT, "time", "") } },
};

/* clang-format on */

const size_t probe_count = ARRAY_SIZE(probes);
_Static_assert(ARRAY_SIZE(probes) <= PROBES_MAX, "raise PROBES_MAX");

/* This and offset_of() are negative for an unknown member. */
static long member_offset(const struct btf_findings *btf, unsigned int step)
{
	return btf->members[step - 1].verdict == I915_TRACE_MATCHES ?
		       btf->members[step - 1].offset :
		       INT32_MIN;
}

static long offset_of(const struct btf_findings *btf, unsigned int step)
{
	switch (step) {
	case 0:
	case START:
		return 0;
	case TIMESTAMP:
		return I915_TRACE_STATE_TIMESTAMP;
	case XE_TIMESTAMP:
		return I915_TRACE_XE_TIMESTAMP(XE_RING_SIZE);
	case FINISHED_CONTEXT:
	case FINISHED_SEQNO:
		return member_offset(btf, X(FENCES_FINISHED)) +
		       member_offset(btf,
				     step == FINISHED_SEQNO ? M(FENCE_SEQNO) : M(FENCE_CONTEXT));
	case NEW_STATE(0)... NEW_STATE(PIPES_MAX - 1):
		return member_offset(btf, M(CRTCS_STRIDE)) * (step - NEW_STATE(0)) +
		       member_offset(btf, M(CRTCS_NEW));
	default:
		return member_offset(btf, step);
	}
}

static bool can_fetch(const struct fetch *fetch, const struct btf_findings *btf)
{
	for (size_t i = 0; i < FETCH_STEPS_MAX; i++)
		if (offset_of(btf, fetch->steps[i]) < 0)
			return false;
	return offset_of(btf, fetch->within) >= 0 &&
	       (fetch->value != VALUE_FLAGS || btf->signalled_bit >= 0);
}

static bool is_absent_and_optional(const struct probe *probe, const struct btf_findings *btf)
{
	return probe->target < XE_FIRST_TARGET &&
	       (I915_TRACE_DRM_OPTIONAL_TARGETS >> probe->target & 1) &&
	       btf->targets[probe->target].verdict == I915_TRACE_ABSENT;
}

uint64_t probe_events(const struct probe *probe)
{
	return I915_TRACE_BIT(driver_targets[probe->target].event) | probe->also_gives;
}

/* xe's tracepoints name a job only by its hardware fence, which nothing outside the driver sees. */
uint64_t probes_traced_events(const struct driver *driver)
{
	return driver == DRIVER_I915 ? driver->events & ~driver_kprobe_events(driver) : 0;
}

static bool is_for(const struct probe *probe, const struct btf_findings *btf)
{
	return !probe->driver || probe->driver == btf->driver;
}

uint64_t probes_events(const struct btf_findings *btf)
{
	uint64_t events = 0, lost = 0;

	for (const struct probe *probe = probes; probe < probes + probe_count; probe++) {
		uint64_t event = is_for(probe, btf) ? probe_events(probe) : 0;

		events |= event;
		if (btf->targets[probe->target].verdict != I915_TRACE_MATCHES &&
		    !is_absent_and_optional(probe, btf))
			lost |= event;
		for (const struct fetch *fetch = probe->fetches; fetch->from; fetch++)
			if (!can_fetch(fetch, btf))
				lost |= event && fetch->is_for_runtime ? EVENT_BIT(RUNTIME) : event;
	}
	return events & ~lost;
}

bool probe_is_wanted(const struct probe *probe, const struct btf_findings *btf, uint64_t events)
{
	return is_for(probe, btf) && (events & probe_events(probe)) &&
	       !is_absent_and_optional(probe, btf);
}

long probes_reservation_offset(const struct btf_findings *btf)
{
	return member_offset(btf, M(OBJECT_OWN_RESV));
}

struct fetch_text fetch_spell(const struct fetch *fetch, const struct btf_findings *btf)
{
	struct fetch_text out = { "" };
	size_t count = 0;

	while (count < FETCH_STEPS_MAX && fetch->steps[count])
		count++;
	for (size_t i = count; i--;)
		TEXT_APPEND(out.text, "%+ld(",
			    offset_of(btf, fetch->steps[i]) -
				    (i ? 0 : offset_of(btf, fetch->within)));
	TEXT_APPEND(out.text, "%s%.*s:%s", fetch->from, (int)count, "))))))", fetch->type);
	return out;
}
