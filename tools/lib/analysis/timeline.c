// SPDX-License-Identifier: MIT
/* Finds the request that each event is about, and follows it from first sight to its end. */
#include <errno.h>
#include <stdlib.h>

#include "analysis/timeline_private.h"
#include "base/error.h"
#include "base/util.h"

#define COMPLETIONS (EVENT_BIT(COMPLETE) | EVENT_BIT(NOTIFY))
#define NEEDED_TO_FOLLOW \
	(EVENT_BIT(HANDOVER) | EVENT_BIT(PREEMPT) | EVENT_BIT(COMPLETE) | EVENT_BIT(WAIT_END))

/* How far back a request is put in its place among those of its context. */
#define SORT_STEPS_MAX 256
/* Idle contexts are kept, up to this many, because most come back. */
#define IDLE_CONTEXTS_MAX 1024

struct timeline *timeline_new(struct processes *processes, const struct timeline_observer *observer)
{
	struct timeline *timeline = xalloc(sizeof(*timeline));

	timeline->processes = processes;
	timeline->observer = *observer;
	timeline->first_ns = NO_TIME;
	timeline->switched_on = ~EVENT_BIT(PROMPT_COMPLETION);
	return timeline;
}

static enum basis basis_of(uint64_t captured, uint32_t engine_id)
{
	if (!engine_id)
		return BASIS_UNKNOWN;
	if ((captured & EVENT_BIT(IN)) && (captured & EVENT_BIT(OUT)))
		return BASIS_MEASURED;
	if ((captured & (EVENT_BIT(HANDOVER) | EVENT_BIT(IN))) && (captured & COMPLETIONS))
		return BASIS_INFERRED;
	return BASIS_UNKNOWN;
}

static struct engine *get_engine(struct timeline *timeline, const struct event *event)
{
	uint32_t id = event_get(event, FIELD(ENGINE));
	struct engine **engine = timeline->engines;

	/* Kernels differ in the class that they give a load-balanced engine. */
	if (I915_TRACE_ENGINE_INSTANCE(id) == I915_TRACE_INSTANCE_VIRTUAL)
		id = I915_TRACE_ENGINE(0, I915_TRACE_INSTANCE_VIRTUAL);

	while (engine < timeline->engines + timeline->engine_count &&
	       ((*engine)->id != id || (*engine)->device != event->device))
		engine++;

	if (engine == timeline->engines + timeline->engine_count) {
		if (timeline->engine_count == ENGINES_MAX)
			return NULL;
		*engine = xalloc(sizeof(**engine));
		**engine = (struct engine){ event->device, id, .index = timeline->engine_count++ };
	}
	(*engine)->basis = basis_of(timeline->captured, id);
	return *engine;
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

static struct context *get_context(struct timeline *timeline, const struct event *event)
{
	struct context *first, *context;

	if (HASH_COUNT(timeline->contexts) > IDLE_CONTEXTS_MAX + 2 * HASH_COUNT(timeline->requests))
		drop_idle_contexts(timeline);

	first = hash_find(timeline->contexts, event_get(event, FIELD(CTX)));
	for (context = first; context; context = context->same_key)
		if (may_be_in(context, event))
			return context;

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

	if (HASH_COUNT(timeline->requests) == LIVE_REQUESTS_MAX)
		finish_request(timeline, timeline->requests);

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

	if (basis != BASIS_UNKNOWN && prefer_in == (event->id == I915_TRACE_IN))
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
static void note_submit(struct request *request)
{
	struct context *context = request->context;

	if (context->gave_delays)
		request->engine->delay_count = request->engine->delay_ns = 0;
	for (struct request *other = context->requests; other && !context->has_submits;
	     other = other->next)
		other->is_drivers = false;
	context->gave_delays = false;
	context->has_submits = true;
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
		note_submit(request);
		break;
	case I915_TRACE_READY:
		request->ready_ns = MIN(request->ready_ns, event->time_ns);
		break;
	case I915_TRACE_HANDOVER:
	case I915_TRACE_IN:
		on_handover(timeline, request, event);
		break;
	case I915_TRACE_PREEMPT:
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
		request->guilty |= event_get(event, FIELD(GUILTY));
		if (request->guilty)
			execution_hung(timeline, request);
		break;
	case I915_TRACE_WAIT_BEGIN:
		waits_begin(timeline, request, event);
		break;
	}
}

/* A request that nobody submitted shows up first where it becomes ready. */
static bool shows_drivers_own(const struct timeline *timeline, const struct event *event)
{
	uint32_t first = timeline->captured & EVENT_BIT(READY) ? I915_TRACE_READY :
								 I915_TRACE_HANDOVER;

	return event->id == first && !event_has(event, FIELD(PID)) &&
	       (timeline->captured & EVENT_BIT(SUBMIT));
}

static int add_request_event(struct timeline *timeline, const struct event *event)
{
	struct request *request = find_request(timeline, event);
	bool is_fence = event->id == I915_TRACE_COMPLETE && event->device == DEVICE_UNKNOWN;
	struct engine *engine = NULL;

	if (!request && is_fence)
		return 0;
	timeline->first_ns = MIN(timeline->first_ns, event->time_ns);
	if (!request || event_has(event, FIELD(ENGINE))) {
		engine = get_engine(timeline, event);
		if (!engine)
			return fail(
				E2BIG,
				"the capture names more than %d engines, so it is most likely damaged",
				ENGINES_MAX);
	}

	/* Context ids are reused, and then seqnos are too. */
	if (request && event->id == I915_TRACE_SUBMIT && request->submit_ns != NO_TIME) {
		finish_request(timeline, request);
		request = NULL;
		engine = engine ?: get_engine(timeline, event);
	}
	if (!request && (event->id == I915_TRACE_COMPLETE || event->id == I915_TRACE_RETIRE)) {
		if (event->id == I915_TRACE_COMPLETE)
			execution_of_unseen(timeline, engine);
		return 1;
	}
	if (!request) {
		request = new_request(timeline, event, engine);
		request->is_drivers = !request->context->has_submits &&
				      shows_drivers_own(timeline, event);
	}

	/* A load-balanced request keeps the last real engine that it was on. */
	if (engine && engine != request->engine &&
	    I915_TRACE_ENGINE_INSTANCE(engine->id) != I915_TRACE_INSTANCE_VIRTUAL) {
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

int timeline_add(struct timeline *timeline, const struct event *event, uint64_t captured)
{
	uint64_t before_ns = timeline->now_ns;
	struct engine *engine;
	int ret = 1;

	/* A skipped probe is one event, and the rules cope with that. */
	if (event->id == I915_TRACE_LOSS && !event_has(event, FIELD(MISSED)) &&
	    timeline->first_ns != NO_TIME)
		begin_gap(timeline);
	if (event->id == I915_TRACE_LOSS)
		return 0;

	timeline->now_ns = event->time_ns;
	if (event->device != DEVICE_UNKNOWN || event_has(event, FIELD(ENGINE)))
		timeline->captured = captured & timeline->switched_on;

	switch (event->id) {
	case I915_TRACE_MASK:
		if (timeline->first_ns != NO_TIME &&
		    (timeline->switched_on & ~event->value[FIELD(EVENTS)] & NEEDED_TO_FOLLOW))
			begin_gap(timeline);
		timeline->switched_on = event->value[FIELD(EVENTS)];
		break;
	case I915_TRACE_NOTIFY:
		engine = get_engine(timeline, event);
		if (engine)
			on_notify(timeline, engine, event_get(event, FIELD(GLOBAL)));
		break;
	case I915_TRACE_WAIT_END:
		waits_end(timeline, event);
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
	return ret;
}

void timeline_finish(struct timeline *timeline)
{
	struct request *request, *next;

	waits_finish(timeline);
	begin_gap(timeline);
	HASH_ITER(hh, timeline->requests, request, next)
		finish_request(timeline, request);
}

/* Call timeline_finish() first. */
void timeline_free(struct timeline *timeline)
{
	hash_free(timeline->contexts, free_contexts);
	for (unsigned int i = 0; i < timeline->engine_count; i++)
		free(timeline->engines[i]);
	free(timeline);
}
