// SPDX-License-Identifier: MIT
#include "model/fences.h"

#include "model/execution/counted.h"
#include "model/execution/queue.h"
#include "model/dependencies.h"

/* How far back a request is put in its place among those of its context. */
#define SORT_STEPS_MAX 256
/* Idle contexts are kept, up to this many, because most come back. */
#define IDLE_CONTEXTS_MAX 1024

static bool may_be_in(const struct context *context, const struct event *event)
{
	return (event->device == DEVICE_UNKNOWN || event->device == context->device) &&
	       (!event_has(event, FIELD(ENGINE)) ||
		event_get(event, FIELD(QUEUE_ID)) == context->queue_id);
}

static uint64_t key_of(const struct context *context, const struct event *event)
{
	return (uint64_t)context->serial << 32 | event_get(event, FIELD(SEQNO));
}

struct request *fences_find(struct timeline *timeline, const struct event *event)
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

struct context *fences_find_context(const struct timeline *timeline, const struct event *event)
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

	context = fences_find_context(timeline, event);
	if (context)
		return context;

	first = hash_find(timeline->contexts, event_get(event, FIELD(CTX)));
	context = xalloc(sizeof(*context));
	context->key = event_get(event, FIELD(CTX));
	context->serial = timeline->context_serial++;
	context->device = event->device;
	context->queue_id = event_get(event, FIELD(QUEUE_ID));
	if (first) {
		context->same_key = first->same_key;
		first->same_key = context;
	} else {
		hash_add(timeline->contexts, context);
	}
	return context;
}

void fences_finish(struct timeline *timeline, struct request *request)
{
	queue_forget(request);
	if (!is_complete(request))
		request->run_basis = BASIS_UNKNOWN;
	if (timeline->observer.request)
		timeline->observer.request(timeline->observer.context, request);

	DL_DELETE(request->context->requests, request);
	hash_remove(timeline->requests, request);
	request->is_finished = true;
	dependencies_keep_finished(timeline, request);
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

struct request *fences_add(struct timeline *timeline, const struct event *event,
			   struct engine *engine)
{
	struct request *request = xalloc(sizeof(*request));

	if (HASH_COUNT(timeline->requests) == LIVE_REQUESTS_MAX) {
		/* With no event to end them by, nothing is lost. */
		timeline->omissions.requests += !!(timeline->captured &
						   (COMPLETIONS | EVENT_BIT(OUT)));
		counted_forget(timeline, timeline->requests);
		fences_finish(timeline, timeline->requests);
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

void fences_mark_complete(const struct timeline *timeline, struct request *request,
			  uint64_t time_ns, enum basis basis)
{
	request->complete_ns = time_ns;
	request->complete_basis = basis;
	if (request->gaps != timeline->gaps)
		request->start_basis = request->run_basis = BASIS_UNKNOWN;
}

/* A context's requests end in order, so the earlier ones had ended by this time too. */
void fences_complete(const struct timeline *timeline, struct request *request, uint64_t time_ns,
		     enum basis basis)
{
	if (is_complete(request))
		return;

	fences_mark_complete(timeline, request, time_ns, basis);
	/* Without a ctx, several clients' requests share one list. */
	while (request != request->context->requests && !is_complete(request->prev) &&
	       (request->ctx || request->context->queue_id)) {
		request = request->prev;
		fences_mark_complete(timeline, request, time_ns, MIN(basis, BASIS_INFERRED));
	}
}

/* Finishes a context's oldest requests, for as long as they are complete and off their engine. */
void fences_finish_done(struct timeline *timeline, struct context *context)
{
	struct request *request, *next;

	DL_FOREACH_SAFE(context->requests, request, next) {
		if (!is_complete(request) || request->slots || request->stays)
			break;
		fences_finish(timeline, request);
	}
}

void fences_free(struct timeline *timeline)
{
	dependencies_free(timeline);
	hash_free(timeline->contexts, free_contexts);
}
