// SPDX-License-Identifier: MIT
/* The events about i915's requests. The probes' comments in the module say why each place was chosen. */
#include "capture/tracefs/hits.h"

#include "base/util.h"
#include "capture/tracefs/hit_display.h"
#include "capture/tracefs/hit_jobs.h"
#include "capture/tracefs/hit_waits.h"

/* Of i915's own headers. */
#define FENCE_COMPLETE	    0
#define DEPENDENCY_EXTERNAL 2

static uint32_t engine_of(uint64_t class, uint64_t instance)
{
	return I915_TRACE_ENGINE(MIN(class, I915_TRACE_CLASS_OTHER),
				 MIN(instance, I915_TRACE_INSTANCE_VIRTUAL));
}

static struct event request_event(const struct hits *hits, const struct hit *hit, uint32_t id)
{
	struct event event = fence_event(hits, hit, id, fence_of(hit));

	event_set(&event, FIELD(ENGINE),
		  engine_of(hit->values[VALUE_CLASS], hit->values[VALUE_INSTANCE]));
	return event;
}

static void emit_request(struct hits *hits, const struct hit *hit, uint32_t id)
{
	struct event event = request_event(hits, hit, id);

	event_set(&event, FIELD(GUILTY), id == I915_TRACE_RESET && hit->values[VALUE_ARGUMENT]);
	hits->emit(hits->context, &event);
}

static void emit_sample(struct hits *hits, const struct hit *hit)
{
	struct event event = fence_event(hits, hit, I915_TRACE_RUNTIME, fence_of(hit));

	event_set(&event, FIELD(TICKS), hit->values[VALUE_TICKS]);
	event_set(&event, FIELD(KHZ),
		  i915_trace_runtime_khz(hit->values[VALUE_HZ], hit->values[VALUE_PERIOD]));
	if (hit->values[VALUE_STATE])
		hits->emit(hits->context, &event);
}

static void emit_dependency(struct hits *hits, const struct hit *hit, struct event *event)
{
	event_set(event, FIELD(TID), hit->tid);
	event_set(event, FIELD(ON_CTX), hit->values[VALUE_OTHER_CTX]);
	event_set(event, FIELD(ON_SEQNO), hit->values[VALUE_OTHER_SEQNO]);
	hits->emit(hits->context, event);
}

/* The driver has already left out what is complete, and taken arrays and chains apart. */
static void on_needs_request(struct hits *hits, const struct hit *hit)
{
	struct event event = request_event(hits, hit, I915_TRACE_DEPENDENCY);
	const uint64_t *values = hit->values;

	hit_waits_thread(hits, hit->tid)->needed = other_fence_of(hit);
	if (values[VALUE_ARGUMENT] != DEPENDENCY_EXTERNAL)
		return;
	if (values[VALUE_OTHER_CARD] != hits->card) {
		event_set(&event, FIELD(ON_FOREIGN), true);
	} else {
		event_set(&event, FIELD(ON_ENGINE),
			  engine_of(values[VALUE_OTHER_CLASS], values[VALUE_OTHER_INSTANCE]));
		event_set(&event, FIELD(ON_LOWER_PRIORITY),
			  values[VALUE_GEM_CONTEXT] && values[VALUE_OTHER_GEM_CONTEXT] &&
				  (int32_t)values[VALUE_OTHER_PRIORITY] <
					  (int32_t)values[VALUE_PRIORITY]);
	}
	emit_dependency(hits, hit, &event);
}

/* Much else waits for fences through that function, so this must be the request that is being built. */
static void on_needs_fence(struct hits *hits, const struct hit *hit)
{
	const struct traced_thread *thread = hash_find(hits->threads, hit->tid);
	struct event event = fence_event(hits, hit, I915_TRACE_DEPENDENCY, fence_of(hit));

	if (!thread || !thread->building || thread->building != fence_of(hit) ||
	    thread->needed == other_fence_of(hit) || hit->is_signalled ||
	    hits->is_our_context(hits->context, hit->values[VALUE_OTHER_CTX]))
		return;
	event_set(&event, FIELD(ENGINE), thread->building_engine);
	event_set(&event, FIELD(ON_FOREIGN), true);
	emit_dependency(hits, hit, &event);
}

static void on_await(struct hits *hits, const struct hit *hit)
{
	struct traced_thread *thread = hit_waits_thread(hits, hit->tid);

	thread->building = fence_of(hit);
	thread->building_engine = engine_of(hit->values[VALUE_CLASS], hit->values[VALUE_INSTANCE]);
}

static void add_of_request(struct hits *hits, const struct hit *hit)
{
	switch (hit->probe->kind) {
	case HIT_READY:
		if (hit->values[VALUE_ARGUMENT] == FENCE_COMPLETE)
			emit_request(hits, hit, I915_TRACE_READY);
		break;
	case HIT_HANDOVER:
		if ((int32_t)(hit->values[VALUE_REACHED] - hit->values[VALUE_SEQNO]) >= 0)
			break;
		emit_sample(hits, hit);
		emit_request(hits, hit, I915_TRACE_HANDOVER);
		break;
	case HIT_PREEMPT:
		emit_request(hits, hit, I915_TRACE_PREEMPT);
		break;
	case HIT_RESET:
		emit_request(hits, hit, I915_TRACE_RESET);
		break;
	case HIT_SAMPLE:
		emit_sample(hits, hit);
		break;
	case HIT_AWAIT:
		on_await(hits, hit);
		break;
	default:
		on_needs_request(hits, hit);
	}
}

void hits_add(struct hits *hits, const struct hit *hit)
{
	if (hit->probe->kind >= HIT_FIRST_OF_DISPLAY)
		hit_display_add(hits, hit);
	else if (hit->probe->kind >= HIT_FIRST_OF_WAITS)
		hit_waits_add(hits, hit);
	else if (hit->probe->kind >= HIT_FIRST_OF_JOBS)
		hit_jobs_add(hits, hit);
	else if (hit->probe->kind == HIT_NEEDS_FENCE)
		on_needs_fence(hits, hit);
	else if (hit->values[VALUE_CARD] == hits->card)
		add_of_request(hits, hit);
}

void hits_forget(struct hits *hits)
{
	hit_waits_forget(hits);
	memset(hits->planes, 0, sizeof(hits->planes));
	hits->vblank_cpu = 0;
}
