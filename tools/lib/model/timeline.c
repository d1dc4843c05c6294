// SPDX-License-Identifier: MIT
/* Finds the request that each event is about, and follows it from first sight to its end. */
#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>

#include "model/timeline_state.h"
#include "base/error.h"
#include "base/util.h"

#define COMPLETIONS (EVENT_BIT(COMPLETE) | EVENT_BIT(NOTIFY))
#define NEEDED_TO_FOLLOW \
	(EVENT_BIT(HANDOVER) | EVENT_BIT(PREEMPT) | EVENT_BIT(COMPLETE) | EVENT_BIT(WAIT_END))

/* How far back a request is put in its place among those of its context. */
#define SORT_STEPS_MAX 256
/* Idle contexts are kept, up to this many, because most come back. */
#define IDLE_CONTEXTS_MAX 1024
/* No context is freed and its id used again as soon as this. */
#define REUSE_MIN_NS (20 * NS_PER_US)
/* A user's context does not begin a capture with this many requests that each find the engine idle. */
#define DRIVERS_DELAYS 8

struct timeline *timeline_new(struct processes *processes, const struct timeline_observer *observer)
{
	struct timeline *timeline = xalloc(sizeof(*timeline));

	timeline->processes = processes;
	timeline->observer = *observer;
	timeline->first_ns = NO_TIME;
	timeline->switched_on = ~EVENT_BIT(PROMPT_COMPLETION);
	return timeline;
}

static enum basis basis_of(uint64_t captured, const struct engine *engine)
{
	if (!engine->id || engine->is_unplaced)
		return BASIS_UNKNOWN;
	if ((captured & EVENT_BIT(IN)) && (captured & EVENT_BIT(OUT)))
		return BASIS_MEASURED;
	if ((captured & (EVENT_BIT(HANDOVER) | EVENT_BIT(IN))) && (captured & COMPLETIONS))
		return BASIS_INFERRED;
	return BASIS_UNKNOWN;
}

void timeline_set_bases(struct timeline *timeline, uint64_t captured)
{
	for (unsigned int i = 0; i < timeline->engine_count; i++)
		timeline->engines[i]->basis = basis_of(captured, timeline->engines[i]);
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
	}
	return *engine;
}

const struct engine *timeline_engine_at(const struct timeline *timeline, unsigned int index)
{
	return index < timeline->engine_count ? timeline->engines[index] : NULL;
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
		engine->basis = basis_of(timeline->captured, engine);
	return engine;
}

static uint32_t ring_of(const struct event *event)
{
	uint32_t id = event_get(event, FIELD(ENGINE));

	return I915_TRACE_ENGINE_CLASS(id) == ENGINE_CLASS_RING ? id : 0;
}

static bool may_be_in(const struct context *context, const struct event *event)
{
	return (event->device == DEVICE_UNKNOWN || event->device == context->device) &&
	       (!event_has(event, FIELD(ENGINE)) || ring_of(event) == context->ring);
}

static uint64_t key_of(const struct context *context, const struct event *event)
{
	return (uint64_t)context->serial << 32 | event_get(event, FIELD(SEQNO));
}

static struct request *find_request(struct timeline *timeline, const struct event *event)
{
	struct context *context = hash_find(timeline->contexts, event_get(event, FIELD(CTX)));
	struct request *request = NULL;

	for (; context && !request; context = context->same_key)
		if (context->requests && may_be_in(context, event))
			request = hash_find(timeline->requests, key_of(context, event));
	return request;
}

static void free_contexts(struct context *context)
{
	for (struct context *next; context; context = next) {
		next = context->same_key;
		free(context);
	}
}

static void drop_idle_contexts(struct timeline *timeline)
{
	struct context *first, *next, *busy;

	HASH_ITER(hh, timeline->contexts, first, next) {
		for (busy = first; busy && !busy->requests;)
			busy = busy->same_key;
		if (!busy) {
			hash_remove(timeline->contexts, first);
			free_contexts(first);
		}
	}
}

static struct context *find_context(const struct timeline *timeline, const struct event *event)
{
	struct context *context = hash_find(timeline->contexts, event_get(event, FIELD(CTX)));

	while (context && !may_be_in(context, event))
		context = context->same_key;
	return context;
}

static struct context *get_context(struct timeline *timeline, const struct event *event)
{
	struct context *first, *context;

	if (HASH_COUNT(timeline->contexts) > IDLE_CONTEXTS_MAX + 2 * HASH_COUNT(timeline->requests))
		drop_idle_contexts(timeline);

	context = find_context(timeline, event);
	if (context)
		return context;

	first = hash_find(timeline->contexts, event_get(event, FIELD(CTX)));
	context = xalloc(sizeof(*context));
	context->key = event_get(event, FIELD(CTX));
	context->serial = timeline->context_serial++;
	context->device = event->device;
	context->ring = ring_of(event);
	if (first) {
		context->same_key = first->same_key;
		first->same_key = context;
	} else {
		hash_add(timeline->contexts, context);
	}
	return context;
}

void request_release(struct request *request)
{
	if (request->is_finished && !request->waiters)
		free(request);
}

static void finish_request(struct timeline *timeline, struct request *request)
{
	execution_forget(request);
	if (!is_complete(request))
		request->run_basis = BASIS_UNKNOWN;
	timeline->observer.request(timeline->observer.context, request);

	DL_DELETE(request->context->requests, request);
	hash_remove(timeline->requests, request);
	request->is_finished = true;
	request_release(request);
}

static void join_context(struct context *context, struct request *request)
{
	struct request *before = context->requests ? context->requests->prev : NULL;

	for (int i = 0; before && i < SORT_STEPS_MAX && seqno_before(request->seqno, before->seqno);
	     i++)
		before = before == context->requests ? NULL : before->prev;
	request->context = context;
	DL_APPEND_ELEM(context->requests, before, request);
}

static struct request *new_request(struct timeline *timeline, const struct event *event,
				   struct engine *engine)
{
	struct request *request = xalloc(sizeof(*request));

	if (HASH_COUNT(timeline->requests) == LIVE_REQUESTS_MAX) {
		/* With no event to end them by, nothing is lost. */
		timeline->omissions.requests += !!(timeline->captured &
						   (COMPLETIONS | EVENT_BIT(OUT)));
		finish_request(timeline, timeline->requests);
	}

	request->serial = ++timeline->request_serial;
	request->ctx = event_get(event, FIELD(CTX));
	request->seqno = event_get(event, FIELD(SEQNO));
	request->engine = engine;
	request->submit_ns = request->ready_ns = request->start_ns = NO_TIME;
	request->handover_ns = request->first_handover_ns = NO_TIME;
	request->complete_ns = request->left_ns = NO_TIME;
	request->gaps = timeline->gaps;
	join_context(get_context(timeline, event), request);
	request->key = key_of(request->context, event);
	hash_add(timeline->requests, request);
	return request;
}

static void mark_complete(const struct timeline *timeline, struct request *request,
			  uint64_t time_ns, enum basis basis)
{
	request->complete_ns = time_ns;
	request->complete_basis = basis;
	if (request->gaps != timeline->gaps)
		request->start_basis = request->run_basis = BASIS_UNKNOWN;
}

/* A context's requests end in order, so this one's end is a limit for those before it. */
static void complete(const struct timeline *timeline, struct request *request, uint64_t time_ns,
		     enum basis basis)
{
	if (is_complete(request))
		return;

	mark_complete(timeline, request, time_ns, basis);
	/* Without a ctx, several clients' requests share one list. */
	while (request != request->context->requests && !is_complete(request->prev) &&
	       (request->ctx || request->context->ring)) {
		request = request->prev;
		mark_complete(timeline, request, time_ns, MIN(basis, BASIS_INFERRED));
	}
}

/* Tells of a context's oldest requests, as far as nothing more can be learnt of them. */
static void finish_done(struct timeline *timeline, struct context *context)
{
	while (context->requests && is_complete(context->requests) && !context->requests->slots)
		finish_request(timeline, context->requests);
}

static void on_complete(struct timeline *timeline, struct request *request, enum basis basis)
{
	if (!is_complete(request))
		execution_complete(timeline, request);
	complete(timeline, request, timeline->now_ns, basis);
}

/* An old kernel tells a request's global seqno only when it is waited for or retired. */
static void join_past_notify(const struct timeline *timeline, struct request *request)
{
	const struct engine *engine = request->engine;
	size_t i = request->global % RECENT_NOTIFIES;

	if (request->global && engine->notifies[i].global == request->global && !request->slots &&
	    (request->submit_ns == NO_TIME || engine->notifies[i].time_ns >= request->submit_ns))
		mark_complete(timeline, request, engine->notifies[i].time_ns, BASIS_MEASURED);
}

static void on_notify(struct timeline *timeline, struct engine *engine, uint64_t global)
{
	struct request *request = execution_find_global(engine, global);

	engine->notifies[global % RECENT_NOTIFIES].global = global;
	engine->notifies[global % RECENT_NOTIFIES].time_ns = timeline->now_ns;
	if (request)
		on_complete(timeline, request, BASIS_MEASURED);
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
		execution_forget(request);
}

static void on_handover(struct timeline *timeline, struct request *request,
			const struct event *event)
{
	enum basis basis = request->engine->basis;
	bool prefer_in = basis == BASIS_MEASURED || !(timeline->captured & EVENT_BIT(HANDOVER));

	/* The firmware runs these side by side, on engines that it does not name. */
	if (engine_is_virtual(request->engine->id)) {
		request->engine->is_unplaced = true;
		request->engine->basis = BASIS_UNKNOWN;
	} else if (basis != BASIS_UNKNOWN && prefer_in == (event->id == I915_TRACE_IN))
		execution_enter(timeline, request, event_get(event, FIELD(PORT)));
}

static void on_out(struct timeline *timeline, struct request *request, const struct event *event)
{
	/* Before preemption, there was no such field. */
	bool completed = !event_has(event, FIELD(COMPLETED)) || event->value[FIELD(COMPLETED)];

	execution_out(timeline, request, completed);
	if (completed)
		complete(timeline, request, timeline->now_ns, BASIS_MEASURED);
}

/* Its earlier requests were a user's too, whose submits came before the capture. */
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

static void apply(struct timeline *timeline, struct request *request, const struct event *event)
{
	switch (event->id) {
	case I915_TRACE_SUBMIT:
		request->submit_ns = event->time_ns;
		note_arrival(request);
		note_submit(timeline, request);
		break;
	case I915_TRACE_READY:
		note_arrival(request);
		request->ready_ns = MIN(request->ready_ns, event->time_ns);
		break;
	case I915_TRACE_HANDOVER:
	case I915_TRACE_IN:
		note_arrival(request);
		on_handover(timeline, request, event);
		break;
	case I915_TRACE_PREEMPT:
		if (earlier_is(timeline, request))
			earlier_preempt(timeline, request);
		else
			execution_preempt(timeline, request);
		break;
	case I915_TRACE_OUT:
		on_out(timeline, request, event);
		break;
	case I915_TRACE_COMPLETE:
		on_complete(timeline, request, signal_basis(timeline, request));
		break;
	case I915_TRACE_RETIRE:
		on_retire(timeline, request);
		break;
	case I915_TRACE_RESET:
		on_reset(timeline, request, event_get(event, FIELD(GUILTY)));
		break;
	case I915_TRACE_WAIT_BEGIN:
		waits_begin(timeline, request, event);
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
	struct request *request = find_request(timeline, event);
	bool is_fence = event->id == I915_TRACE_COMPLETE && event->device == DEVICE_UNKNOWN;
	struct engine *engine = NULL;

	if (!request && is_fence)
		return 0;
	timeline->first_ns = MIN(timeline->first_ns, event->time_ns);

	/* Context ids are reused, and then seqnos are too. */
	if (request && event->id == I915_TRACE_SUBMIT && request->submit_ns != NO_TIME) {
		if (event->time_ns - request->submit_ns < REUSE_MIN_NS)
			return refuse_copy(request);
		finish_request(timeline, request);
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
		     !(earlier_may_run_on(timeline, engine) &&
		       precedes_capture(find_context(timeline, event),
					event_get(event, FIELD(SEQNO))))))
			return 1;
		request = new_request(timeline, event, engine);
		request->is_drivers = shows_drivers_own(timeline, request, event);
	}

	/* A load-balanced request keeps the last real engine that it was on. */
	if (engine && engine != request->engine && !engine_is_virtual(engine->id)) {
		execution_preempt(timeline, request);
		execution_forget(request);
		request->engine = engine;
	}
	if (!request->process && event->id != I915_TRACE_WAIT_BEGIN)
		request->process = processes_get(timeline->processes, event);
	/* Before there were contexts, every seqno was global. */
	if (event_has(event, FIELD(GLOBAL)) || !event_has(event, FIELD(CTX))) {
		request->global = event_get(event, FIELD(GLOBAL)) ?: request->seqno;
		if (event->id == I915_TRACE_RETIRE && !is_complete(request))
			join_past_notify(timeline, request);
	}

	apply(timeline, request, event);
	finish_done(timeline, request->context);
	return 1;
}

/* Called while now is still the time of the last event before the gap. */
static void begin_gap(struct timeline *timeline)
{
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
	timeline->execution_since_ns = on_since(timeline, timeline->execution_since_ns,
						EXECUTION_EVENTS, mask);
	timeline->waits_since_ns = on_since(timeline, timeline->waits_since_ns, WAIT_EVENTS, mask);
	timeline->captured = timeline->switched_on = mask;
	timeline->has_mask = true;
}

/* A skipped probe is one event, and the rules cope with that. */
static void on_loss(struct timeline *timeline, const struct event *event)
{
	if (event_has(event, FIELD(MISSED)))
		return;
	if (timeline->first_ns != NO_TIME)
		begin_gap(timeline);
	timeline->execution_since_ns = timeline->waits_since_ns = NO_TIME;
}

/* The module loses no begin uncounted. Another tracer's end must be of an older request. */
static void on_wait_end(struct timeline *timeline, const struct event *event)
{
	const struct engine *engine;

	if (!waits_end(timeline, event) &&
	    (timeline->has_mask ||
	     precedes_capture(find_context(timeline, event), event_get(event, FIELD(SEQNO)))) &&
	    (engine = get_engine(timeline, event)))
		waits_end_earlier(timeline, engine, event);
}

int timeline_add(struct timeline *timeline, const struct event *event, uint64_t captured)
{
	uint64_t before_ns = timeline->now_ns;
	struct engine *engine;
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
	case I915_TRACE_NOTIFY:
		engine = get_engine(timeline, event);
		if (engine)
			on_notify(timeline, engine, event_get(event, FIELD(GLOBAL)));
		break;
	case I915_TRACE_WAIT_END:
		on_wait_end(timeline, event);
		break;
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
	return ret;
}

void timeline_finish(struct timeline *timeline, uint64_t end_ns)
{
	bool would_see_ends = timeline->captured & (EVENT_BIT(COMPLETE) | EVENT_BIT(OUT));
	uint64_t gaps = timeline->gaps;
	struct request *request, *next;

	timeline->now_ns = MAX(timeline->now_ns, end_ns);
	waits_finish(timeline);
	begin_gap(timeline);
	HASH_ITER(hh, timeline->requests, request, next) {
		request->is_open = would_see_ends && request->gaps == gaps && !is_complete(request);
		finish_request(timeline, request);
	}
}

/* Call timeline_finish() first. */
void timeline_free(struct timeline *timeline)
{
	hash_free(timeline->contexts, free_contexts);
	for (unsigned int i = 0; i < timeline->engine_count; i++)
		free(timeline->engines[i]);
	free(timeline);
}
