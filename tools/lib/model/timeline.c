// SPDX-License-Identifier: MIT
/* Finds the request that each event is about, and follows it from first sight to its end. */
#include "model/timeline.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>

#include "base/error.h"
#include "model/display/frames.h"
#include "model/execution/counted.h"
#include "model/execution/execution.h"
#include "model/execution/long_running.h"
#include "model/fences.h"
#include "model/waits.h"
#include "model/critical_path.h"
#include "model/dependencies.h"

#define NEEDED_TO_FOLLOW                                                                        \
	(EVENT_BIT(HANDOVER) | EVENT_BIT(PREEMPT) | EVENT_BIT(COMPLETE) | EVENT_BIT(WAIT_END) | \
	 EVENT_BIT(FENCE_WAIT) | EVENT_BIT(RUNTIME))

/* No context is freed and its id used again as soon as this. */
#define REUSE_MIN_NS (20 * NS_PER_US)
/* A user's context does not begin a capture with this many requests that each find the engine idle. */
#define DRIVERS_DELAYS 8

static void on_slice(struct timeline *timeline, const struct slice *slice)
{
	if (timeline->observer.wait)
		critical_path_note_slice(timeline, slice);
	if (timeline->observer.slice)
		timeline->observer.slice(timeline->observer.context, slice);
}

struct timeline *timeline_new(struct processes *processes, const struct timeline_observer *observer)
{
	struct timeline *timeline = xalloc(sizeof(*timeline));

	timeline->processes = processes;
	timeline->observer = *observer;
	timeline->on_slice = on_slice;
	timeline->first_ns = NO_TIME;
	timeline->switched_on = ~EVENT_BIT(PROMPT_COMPLETION);
	return timeline;
}

void timeline_set_bases(struct timeline *timeline, uint64_t captured)
{
	for (unsigned int i = 0; i < timeline->engine_count; i++)
		execution_choose(timeline->engines[i], captured);
}

struct engine *timeline_engine(struct timeline *timeline, uint32_t device, uint32_t id)
{
	struct engine **engine = timeline->engines;

	while (engine < timeline->engines + timeline->engine_count &&
	       ((*engine)->id != id || (*engine)->device != device))
		engine++;

	if (engine == timeline->engines + timeline->engine_count) {
		if (timeline->engine_count == ENGINES_MAX)
			return NULL;
		*engine = xalloc(sizeof(**engine));
		**engine = (struct engine){ device, id, .index = timeline->engine_count++,
					    .first_run_ns = NO_TIME };
		execution_choose(*engine, 0);
	}
	return *engine;
}

const struct engine *timeline_engine_at(const struct timeline *timeline, unsigned int index)
{
	return index < timeline->engine_count ? timeline->engines[index] : NULL;
}

const struct request *timeline_next_request(const struct timeline *timeline,
					    const struct request *previous)
{
	return previous ? previous->hh.next : timeline->requests;
}

struct timeline_omissions timeline_omissions(const struct timeline *timeline)
{
	return timeline->omissions;
}

static struct engine *get_engine(struct timeline *timeline, const struct event *event)
{
	struct engine *engine = timeline_engine(timeline, event->device,
						event_get(event, FIELD(ENGINE)));

	if (!engine)
		error_set("the capture names more than %d engines, so it is most likely damaged",
			  ENGINES_MAX);
	else
		execution_choose(engine, timeline->captured);
	return engine;
}

/* A counter can lag, so a request is given its time, and a wait for it explained, a little after its end. */
static void settle(struct timeline *timeline, bool is_forced)
{
	struct context *context;

	while (counted_give_next(timeline, is_forced, &context)) {
		waits_tell_settled(timeline);
		if (context)
			fences_finish_done(timeline, context);
	}
	waits_tell_settled(timeline);
}

static void on_complete(struct timeline *timeline, struct request *request, enum basis basis)
{
	if (is_complete(request))
		return;

	execution_complete(timeline, request);
	if (request->process) {
		request->process->last_completion = (typeof(request->process->last_completion)){
			timeline->now_ns, request->ctx, request->seqno
		};
		waits_note_completion(timeline, request);
	}
	request->engine->completed_ns = timeline->now_ns;
	fences_complete(timeline, request, timeline->now_ns, basis);
}

/*
 * The driver signals what nobody awaited as it retires it, and that can be a second
 * late. With prompt completion, a retire comes first only by beating a timely signal.
 */
static void on_retire(struct timeline *timeline, struct request *request)
{
	bool prompt = (timeline->switched_on & EVENT_BIT(PROMPT_COMPLETION)) &&
		      request->gaps == timeline->gaps;

	if (timeline->captured & EVENT_BIT(COMPLETE))
		on_complete(timeline, request, prompt ? BASIS_MEASURED : BASIS_INFERRED);
	else
		on_complete(timeline, request, BASIS_UNKNOWN);
	if (request->engine->basis != BASIS_MEASURED || request->gaps != timeline->gaps)
		queue_forget(request);
}

static void on_out(struct timeline *timeline, struct request *request, const struct event *event)
{
	bool completed = event_get(event, FIELD(COMPLETED));

	execution_out(timeline, request, completed);
	if (completed)
		fences_complete(timeline, request, timeline->now_ns, BASIS_MEASURED);
}

/* A submit shows that the context is a user's, and so were its requests from before the capture. */
static void note_submit(const struct timeline *timeline, struct request *request)
{
	struct context *context = request->context;

	if (!context->has_submits && context->delays_given < DRIVERS_DELAYS) {
		if (context->delays_given)
			request->engine->delay_count = request->engine->delay_ns = 0;
		for (struct request *other = context->requests; other; other = other->next)
			other->is_drivers = false;
	}
	context->has_submits = true;
	context->last_submit = request->seqno;
	context->last_submit_gaps = timeline->gaps;
}

static void note_arrival(const struct request *request)
{
	struct context *context = request->context;

	if (precedes_capture(context, request->seqno))
		context->first_arrival = request->seqno;
	context->has_arrivals = true;
}

static void on_reset(struct timeline *timeline, struct request *request, bool is_guilty)
{
	bool was_guilty = request->guilty;

	if (is_guilty)
		execution_hung(timeline, request);
	/* The observer needs its run time now. One that is complete could be freed here. */
	if (!is_complete(request))
		settle(timeline, true);
	request->guilty |= is_guilty;
	if (!was_guilty && timeline->observer.reset)
		timeline->observer.reset(timeline->observer.context, request, timeline->now_ns);
}

/* A fence is signalled on time only if somebody asked for that. */
static enum basis signal_basis(const struct timeline *timeline, const struct request *request)
{
	return request->waiters || (timeline->switched_on & EVENT_BIT(PROMPT_COMPLETION)) ?
		       BASIS_MEASURED :
		       BASIS_INFERRED;
}

/* The request that it depends on may be from before the capture, and then is first seen here. */
static void on_dependency(struct timeline *timeline, struct request *request,
			  const struct event *event)
{
	struct event on = { event->time_ns, .device = event->device };
	struct dependency dependency = { .ctx = event_get(event, FIELD(ON_CTX)),
					 .seqno = event_get(event, FIELD(ON_SEQNO)),
					 .has_lower_priority =
						 event_get(event, FIELD(ON_LOWER_PRIORITY)) };
	struct engine *engine;

	event_set(&on, FIELD(CTX), dependency.ctx);
	event_set(&on, FIELD(SEQNO), dependency.seqno);
	event_set(&on, FIELD(ENGINE), event_get(event, FIELD(ON_ENGINE)));
	event_set(&on, FIELD(PID), event_get(event, FIELD(ON_PID)));

	if (!dependency.ctx || dependency.ctx == request->ctx)
		return;
	if (event_get(event, FIELD(ON_FOREIGN))) {
		dependency.foreign_process = processes_get(timeline->processes, &on);
	} else if (!(dependency.request = fences_find(timeline, &on))) {
		/* A request that we saw arrive, and no longer have, completed as the probe ran. */
		if (!precedes_capture(fences_find_context(timeline, &on), dependency.seqno) ||
		    HASH_COUNT(timeline->requests) == LIVE_REQUESTS_MAX ||
		    dependencies_find_finished(timeline, &on) ||
		    !(engine = get_engine(timeline, &on)))
			return;
		dependency.request = fences_add(timeline, &on, engine);
		dependency.request->process = processes_get(timeline->processes, &on);
	}
	dependencies_add(timeline, request, dependency);
}

static void apply(struct timeline *timeline, struct request *request, const struct event *event)
{
	switch (event->id) {
	case I915_TRACE_SUBMIT:
		request->submit_ns = event->time_ns;
		request->job = event_get(event, FIELD(JOB));
		request->tid = event_get(event, FIELD(TID));
		note_arrival(request);
		note_submit(timeline, request);
		if (timeline->captured & EVENT_BIT(DEPENDENCY))
			dependencies_inherit(timeline, request);
		if (request->process && request->process->drawer && !request->job)
			frame_queue_add_request(timeline->display, request);
		break;
	case I915_TRACE_READY:
		note_arrival(request);
		request->ready_ns = MIN(request->ready_ns, event->time_ns);
		break;
	case I915_TRACE_HANDOVER:
	case I915_TRACE_IN:
		note_arrival(request);
		execution_enter(timeline, request, event);
		break;
	case I915_TRACE_PREEMPT:
		execution_preempt(timeline, request);
		break;
	case I915_TRACE_OUT:
		on_out(timeline, request, event);
		break;
	case I915_TRACE_COMPLETE:
		on_complete(timeline, request,
			    event_has(event, FIELD(IS_PROMPT)) ? BASIS_MEASURED :
								 signal_basis(timeline, request));
		break;
	case I915_TRACE_RETIRE:
		on_retire(timeline, request);
		break;
	case I915_TRACE_RESET:
		on_reset(timeline, request, event_get(event, FIELD(GUILTY)));
		break;
	case I915_TRACE_DEPENDENCY:
		on_dependency(timeline, request, event);
		break;
	case I915_TRACE_WAIT_BEGIN:
	case I915_TRACE_FENCE_WAIT:
		waits_begin(timeline, request, request->engine, event);
		break;
	}
}

/*
 * A request that nobody submitted shows up first where it becomes ready. The driver has those on
 * any context, and a few of its own do have a submit. In the module's stream a submit that was
 * lost still gives its request a pid.
 */
static bool shows_drivers_own(const struct timeline *timeline, const struct request *request,
			      const struct event *event)
{
	const struct context *context = request->context;
	uint32_t first = timeline->captured & EVENT_BIT(READY) ? I915_TRACE_READY :
								 I915_TRACE_HANDOVER;

	if (context->has_submits &&
	    (!seqno_before(context->last_submit, request->seqno) ||
	     (context->last_submit_gaps != timeline->gaps && !timeline->has_mask)))
		return false;
	return event->id == first && !event_has(event, FIELD(PID)) &&
	       (timeline->captured & EVENT_BIT(SUBMIT));
}

static int refuse_copy(const struct request *request)
{
	return fail(EINVAL,
		    "the capture has request %" PRIu32 ":%" PRIu32
		    " twice at one moment, so it holds two copies of its events\n"
		    "Give one file, or one buffer, at a time.",
		    request->ctx, request->seqno);
}

static int add_request_event(struct timeline *timeline, const struct event *event)
{
	struct request *request = fences_find(timeline, event);
	bool is_fence = event->id == I915_TRACE_COMPLETE && event->device == DEVICE_UNKNOWN;
	struct engine *engine = NULL;

	if (!request && is_fence)
		return 0;
	timeline->first_ns = MIN(timeline->first_ns, event->time_ns);

	if (event_get(event, FIELD(JOB)) == I915_TRACE_JOB_LONG_RUNNING) {
		engine = get_engine(timeline, event);
		if (engine)
			long_running_submit(timeline, engine, event);
		return engine ? 1 : -E2BIG;
	}

	/* Context ids are reused, and then seqnos are too. */
	if (request && event->id == I915_TRACE_SUBMIT && request->submit_ns != NO_TIME) {
		if (event->time_ns - request->submit_ns < REUSE_MIN_NS)
			return refuse_copy(request);
		fences_finish(timeline, request);
		request = NULL;
	}

	if (!request || event_has(event, FIELD(ENGINE))) {
		engine = get_engine(timeline, event);
		if (!engine)
			return -E2BIG;
	}
	if (engine && event->id == I915_TRACE_RETIRE)
		engine->last_retired = event_get(event, FIELD(CTX)) << 32 |
				       event_get(event, FIELD(SEQNO));

	if (!request) {
		if (event->id == I915_TRACE_RETIRE ||
		    (event->id == I915_TRACE_COMPLETE &&
		     !(before_capture_may_run_on(timeline, engine) &&
		       precedes_capture(fences_find_context(timeline, event),
					event_get(event, FIELD(SEQNO))))))
			return 1;
		request = fences_add(timeline, event, engine);
		request->is_drivers = shows_drivers_own(timeline, request, event);
	}

	/* A load-balanced request keeps the last real engine that it was on. */
	if (engine && engine != request->engine && !engine_is_virtual(engine->id)) {
		queue_preempt(timeline, request);
		queue_forget(request);
		request->engine = engine;
	}
	if (!request->process && event->id != I915_TRACE_WAIT_BEGIN &&
	    event->id != I915_TRACE_FENCE_WAIT)
		request->process = processes_get(timeline->processes, event);
	if (event_has(event, FIELD(FINISHED_NS)) && !is_complete(request) && !request->slots &&
	    (request->submit_ns == NO_TIME ||
	     event->value[FIELD(FINISHED_NS)] >= request->submit_ns))
		fences_mark_complete(timeline, request, event->value[FIELD(FINISHED_NS)],
				     BASIS_MEASURED);

	apply(timeline, request, event);
	fences_finish_done(timeline, request->context);
	return 1;
}

/* Called while now_ns is still the time of the last event before the gap. */
static void begin_gap(struct timeline *timeline)
{
	settle(timeline, true);
	waits_tell_held(timeline);
	frames_break(timeline, false);
	counted_stop(timeline);
	for (unsigned int i = 0; i < timeline->engine_count; i++)
		execution_stop(timeline, timeline->engines[i]);
	timeline->gaps++;
}

/* Returns since when all of @events have been on, after a mask that has @now on. */
static uint64_t on_since(const struct timeline *timeline, uint64_t since_ns, uint64_t events,
			 uint64_t now)
{
	if ((now & events) != events)
		return NO_TIME;
	return (timeline->switched_on & events) == events ? since_ns : timeline->now_ns;
}

static void on_mask(struct timeline *timeline, uint64_t mask)
{
	if (timeline->first_ns != NO_TIME && (timeline->switched_on & ~mask & NEEDED_TO_FOLLOW))
		begin_gap(timeline);
	else if (timeline->switched_on & ~mask & FRAME_EVENTS)
		frames_break(timeline, false);
	timeline->execution_since_ns = on_since(timeline, timeline->execution_since_ns,
						EXECUTION_EVENTS, mask);
	timeline->waits_since_ns = on_since(timeline, timeline->waits_since_ns, WAIT_EVENTS, mask);
	timeline->captured = timeline->switched_on = mask;
	timeline->has_mask = true;
}

/* A skipped probe loses a single event, which is no gap: only that request is affected. */
static void on_loss(struct timeline *timeline, const struct event *event)
{
	if (event_has(event, FIELD(MISSED)))
		return;
	if (timeline->first_ns != NO_TIME)
		begin_gap(timeline);
	else
		frames_break(timeline, false);
	timeline->execution_since_ns = timeline->waits_since_ns = NO_TIME;
}

/* The GPU's own interrupt, so unlike a fence's signal it is never late. */
static void on_notify(struct timeline *timeline, const struct event *event)
{
	struct request *request = get_engine(timeline, event) && event_has(event, FIELD(SEQNO)) ?
					  fences_find(timeline, event) :
					  NULL;

	if (request && request->slots)
		on_complete(timeline, request, BASIS_MEASURED);
}

/* The module loses no begin uncounted. Another tracer's end must be of an older request. */
static void on_wait_end(struct timeline *timeline, const struct event *event)
{
	const struct engine *engine;

	if (!waits_end(timeline, NULL, event) &&
	    (timeline->has_mask || precedes_capture(fences_find_context(timeline, event),
						    event_get(event, FIELD(SEQNO)))) &&
	    (engine = get_engine(timeline, event)))
		waits_end_alone(timeline, NULL, engine, event);
}

static int on_fence_wait(struct timeline *timeline, const struct event *event)
{
	bool is_end = event_has(event, FIELD(OUTCOME)), has_fence = event_has(event, FIELD(CTX));
	struct request *request = has_fence ? fences_find(timeline, event) ?:
					      dependencies_find_finished(timeline, event) :
					      NULL;
	const struct engine *engine;

	if (!is_end && has_fence && !request)
		return add_request_event(timeline, event);
	engine = request ? request->engine : get_engine(timeline, event);
	if (!engine)
		return -E2BIG;

	timeline->first_ns = MIN(timeline->first_ns, event->time_ns);
	if (!is_end)
		waits_begin(timeline, request, engine, event);
	else if (event_get(event, FIELD(CALL)) == I915_TRACE_CALL_POLL ||
		 !waits_end(timeline, request, event))
		waits_end_alone(timeline, request, engine, event);
	return 1;
}

/*
 * A user fence names no job. Its wait is put down to the waiter's own that completed last within
 * it, unless waits_note_completion() finds a nearer one just after it.
 */
static int on_user_fence_wait(struct timeline *timeline, struct event event)
{
	const struct process *process = processes_get(timeline->processes, &event);

	if (process && event_get(&event, FIELD(OUTCOME)) == I915_TRACE_SIGNALLED &&
	    process->last_completion.time_ns > waits_begin_ns(timeline, &event)) {
		event_set(&event, FIELD(CTX), process->last_completion.ctx);
		event_set(&event, FIELD(SEQNO), process->last_completion.seqno);
	}
	return on_fence_wait(timeline, &event);
}

int timeline_add(struct timeline *timeline, const struct event *event, uint64_t captured)
{
	uint64_t before_ns = timeline->now_ns;
	int ret = 1;

	if (event->id == I915_TRACE_LOSS) {
		on_loss(timeline, event);
		return 0;
	}

	timeline->now_ns = event->time_ns;
	if (!timeline->has_begun)
		timeline->execution_since_ns = timeline->waits_since_ns = event->time_ns;
	if (event->device != DEVICE_UNKNOWN || event_has(event, FIELD(ENGINE)))
		timeline->captured = captured & timeline->switched_on;

	switch (event->id) {
	case I915_TRACE_MASK:
		on_mask(timeline, event->value[FIELD(EVENTS)]);
		break;
	case I915_TRACE_RUNTIME:
		if (!long_running_sample(timeline, event))
			clocks_sample(timeline, event);
		break;
	case I915_TRACE_NOTIFY:
		on_notify(timeline, event);
		break;
	case I915_TRACE_WAIT_END:
		on_wait_end(timeline, event);
		break;
	case I915_TRACE_FENCE_WAIT:
		ret = event_get(event, FIELD(VIA)) == I915_TRACE_VIA_USER_FENCE ?
			      on_user_fence_wait(timeline, *event) :
			      on_fence_wait(timeline, event);
		break;
	case I915_TRACE_ACCESS:
	case I915_TRACE_COMMIT:
	case I915_TRACE_FLIP:
	case I915_TRACE_VBLANK:
	case I915_TRACE_OBJECT_DESTROY:
		frames_add(timeline, event);
		break;
	case I915_TRACE_DEPENDENCY:
	case I915_TRACE_SUBMIT:
	case I915_TRACE_READY:
	case I915_TRACE_HANDOVER:
	case I915_TRACE_IN:
	case I915_TRACE_PREEMPT:
	case I915_TRACE_OUT:
	case I915_TRACE_COMPLETE:
	case I915_TRACE_RETIRE:
	case I915_TRACE_RESET:
	case I915_TRACE_WAIT_BEGIN:
		ret = add_request_event(timeline, event);
		break;
	}

	if (!ret)
		timeline->now_ns = before_ns;
	timeline->has_begun |= ret;
	if (timeline->ended || timeline->held_waits)
		settle(timeline, false);
	if (timeline->display && timeline->display->due)
		frame_queue_tell(timeline, false);
	return ret;
}

void timeline_finish(struct timeline *timeline, uint64_t end_ns)
{
	bool would_see_ends = timeline->captured & (EVENT_BIT(COMPLETE) | EVENT_BIT(OUT));
	uint64_t gaps = timeline->gaps;
	struct request *request, *next;

	timeline->now_ns = MAX(timeline->now_ns, end_ns);
	settle(timeline, true);
	waits_finish(timeline);
	frames_break(timeline, true);
	begin_gap(timeline);
	HASH_ITER(hh, timeline->requests, request, next) {
		request->is_open = would_see_ends && request->gaps == gaps && !is_complete(request);
		fences_finish(timeline, request);
	}
}

/* Call timeline_finish() first. */
void timeline_free(struct timeline *timeline)
{
	frames_free(timeline);
	fences_free(timeline);
	long_running_free(timeline);
	for (unsigned int i = 0; i < timeline->engine_count; i++) {
		free(timeline->engines[i]->history);
		free(timeline->engines[i]->free_time.taken);
		free(timeline->engines[i]);
	}
	free(timeline->chain);
	free(timeline);
}
