// SPDX-License-Identifier: MIT
#include "capture/tracefs/probes.h"

#include "base/text.h"
#include "base/util.h"

#define M(name) (I915_TRACE_OFFSET_##name + 1)
/* Steps that are no members: the counter's place in the saved registers, and offset 0. */
#define TIMESTAMP (MEMBER_COUNT + 1)
#define START	  (MEMBER_COUNT + 2)

#define AT(name) I915_TRACE_TARGET_##name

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

#define IOCTL(name) \
	{ AT(name), HIT_IOCTL, .fetches = { FETCH(CARD, "$arg1", 0, "u32", M(DRM_PRIMARY), M(MINOR_INDEX)) } }, \
	{ AT(name), HIT_IOCTL_END, { RAW(ARGUMENT, "$retval", "u32") }, .is_return = true }
#define CALLBACK(name, how) \
	{ AT(name), HIT_CALLBACK, { RAW(ARGUMENT, "$arg1", "u64"), FENCE(, "$arg1", 0) }, .via = I915_TRACE_VIA_##how }, \
	{ AT(name), HIT_CALLBACK_END, .is_return = true }

/* No pointer is followed from a fence that may be another driver's. */
const struct probe probes[] = {
	{ AT(submit_notify), HIT_READY, .fetches = {
		REQUEST(, "$arg1", M(REQUEST_SUBMIT)), RAW(ARGUMENT, "$arg2", "u32") } },
	{ AT(__i915_request_submit), HIT_HANDOVER, .fetches = {
		REQUEST(, "$arg1", 0), SAMPLE(M(REQUEST_CONTEXT),),
		FETCH(REACHED, "$arg1", 0, "u32", M(REQUEST_HWSP_SEQNO), START) } },
	{ AT(__i915_request_unsubmit), HIT_PREEMPT, .fetches = { REQUEST(, "$arg1", 0) } },
	{ AT(__i915_request_reset), HIT_RESET, .fetches = { REQUEST(, "$arg1", 0), RAW(ARGUMENT, "$arg2", "u8") } },

	{ FETCHED_TARGET_i915_request_retire, HIT_SAMPLE, .fetches = {
		REQUEST(, "$arg1", 0), SAMPLE(M(REQUEST_CONTEXT),) } },
	{ AT(lrc_unpin), HIT_SAMPLE, .fetches = {
		FETCH(CTX, "$arg1", 0, "u32", M(CONTEXT_TIMELINE), M(TIMELINE_CONTEXT)),
		FETCH(CARD, "$arg1", 0, "u32", M(CONTEXT_ENGINE), M(ENGINE_I915), M(DRM_PRIMARY), M(MINOR_INDEX)),
		SAMPLE() } },

	{ AT(i915_request_await_dma_fence), HIT_AWAIT, .fetches = { REQUEST(, "$arg1", 0) } },
	{ FETCHED_TARGET_i915_sched_node_add_dependency, HIT_NEEDS_REQUEST, .fetches = {
		REQUEST(, "$arg1", M(REQUEST_SCHED)), PRIORITY(, "$arg1", M(REQUEST_SCHED)),
		REQUEST(OTHER_, "$arg2", M(REQUEST_SCHED)), PRIORITY(OTHER_, "$arg2", M(REQUEST_SCHED)),
		RAW(ARGUMENT, "$arg3", "u32") } },
	{ FETCHED_TARGET_i915_sw_fence_await_dma_fence, HIT_NEEDS_FENCE, .fetches = {
		FENCE(, "$arg1", M(REQUEST_SUBMIT)), FENCE(OTHER_, "$arg2", 0),
		FETCH(FLAGS, "$arg2", 0, "u64", M(FENCE_FLAGS)) } },

	{ AT(sched_switch), HIT_SWITCH, .fetches = { RAW(ARGUMENT, "prev_state", ""), RAW(TID, "next_pid", "") } },
	{ AT(sched_waking), HIT_WAKING, .fetches = { RAW(TID, "pid", "") } },
	IOCTL(drm_syncobj_wait_ioctl),
	IOCTL(drm_syncobj_timeline_wait_ioctl),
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
};

/* clang-format on */

const size_t probe_count = ARRAY_SIZE(probes);
_Static_assert(ARRAY_SIZE(probes) <= PROBES_MAX, "raise PROBES_MAX");

/* Negative if it is unknown. */
static long offset_of(const struct btf_findings *btf, unsigned int step)
{
	if (step == TIMESTAMP)
		return I915_TRACE_STATE_TIMESTAMP;
	if (!step || step == START)
		return 0;
	return btf->members[step - 1].verdict == I915_TRACE_MATCHES ?
		       btf->members[step - 1].offset :
		       -1;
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
	return (I915_TRACE_DRM_OPTIONAL_TARGETS >> probe->target & 1) &&
	       btf->targets[probe->target].verdict == I915_TRACE_ABSENT;
}

uint64_t probes_events(const struct btf_findings *btf)
{
	uint64_t events = 0, lost = 0;

	for (const struct probe *probe = probes; probe < probes + probe_count; probe++) {
		uint64_t event = I915_TRACE_BIT(driver_targets[probe->target].event);

		events |= event;
		if (btf->targets[probe->target].verdict != I915_TRACE_MATCHES &&
		    !is_absent_and_optional(probe, btf))
			lost |= event;
		for (const struct fetch *fetch = probe->fetches; fetch->from; fetch++)
			if (!can_fetch(fetch, btf))
				lost |= fetch->is_for_runtime ? EVENT_BIT(RUNTIME) : event;
	}
	return events & ~lost;
}

bool probe_is_wanted(const struct probe *probe, const struct btf_findings *btf, uint64_t events)
{
	return (events & I915_TRACE_BIT(driver_targets[probe->target].event)) &&
	       !is_absent_and_optional(probe, btf);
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
	TEXT_APPEND(out.text, "%s%.*s:%s", fetch->from, (int)count, ")))))", fetch->type);
	return out;
}
