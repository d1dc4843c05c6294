// SPDX-License-Identifier: MIT
#include "model/execution/queue.h"
#include "model/dependencies.h"

#include <assert.h>

#define QUEUE_MAX 4096

void queue_remove(struct engine *engine, struct slot *slot)
{
	slot->request->slots--;
	engine->queue_length--;
	DL_DELETE(engine->queue, slot);
	free(slot);
}

struct slot *queue_find(const struct engine *engine, const struct request *request)
{
	struct slot *slot = request->slots ? engine->queue : NULL;

	/* The driver unwinds requests newest first. */
	if (slot && request->slots == 1 && slot->prev->request == request)
		return slot->prev;
	while (slot && slot->request != request)
		slot = slot->next;
	return slot;
}

void queue_forget(struct request *request)
{
	struct slot *slot;

	while ((slot = queue_find(request->engine, request)))
		queue_remove(request->engine, slot);
	if (request->engine->unwound == request)
		request->engine->unwound = NULL;
}

void queue_give_whole(struct timeline *timeline, const struct slice *slice, struct request *request)
{
	request->run_ns += slice->end_ns - slice->start_ns;
	timeline->on_slice(timeline, slice);
}

static void give(struct timeline *timeline, const struct slice *slice, struct request *request,
		 bool shared, bool first)
{
	enum basis basis = slice->engine->basis;

	if (request->is_counted)
		return;
	if (request->start_ns == NO_TIME) {
		request->start_ns = slice->start_ns;
		request->start_basis = first ? basis : BASIS_INFERRED;
		request->run_basis = basis;
	}
	if (shared)
		request->run_basis = BASIS_INFERRED;
	slice->engine->execution->give(timeline, slice, request);
}

/* Until its dependencies are met, a request on an engine is only polling a semaphore. */
static void give_unblocked(struct timeline *timeline, struct slice slice, struct request *request,
			   bool shared, bool first)
{
	uint64_t met_ns = request->dependencies ? dependencies_met_ns(timeline, request) : 0;

	if (met_ns > slice.start_ns && !request->is_counted)
		request->engine->blocked_ns += MIN(met_ns, slice.end_ns) - slice.start_ns;
	slice.start_ns = MAX(slice.start_ns, met_ns);
	if (slice.start_ns <= slice.end_ns)
		give(timeline, &slice, request, shared, first);
}

/* For a slice of a request whose start was not seen. */
void queue_give_slice(struct timeline *timeline, const struct slice *slice, struct request *request)
{
	give(timeline, slice, request, false, false);
	request->start_basis = request->run_basis = BASIS_UNKNOWN;
}

/* Waking an idle engine and signalling take time that is not execution; see inferred.c. */
uint64_t queue_unaccounted_since(const struct timeline *timeline, const struct engine *engine)
{
	bool delayed = engine->was_idle && engine->basis == BASIS_INFERRED;

	/* Never more than half, in case the estimate is wrong. */
	return engine->since_ns +
	       MIN(delayed ? engine->delay_ns : 0, (timeline->now_ns - engine->since_ns) / 2);
}

/* Splits the time up to now evenly, except that none runs before it was handed over. */
void queue_give_out(struct timeline *timeline, struct engine *engine, const struct sharers *sharers)
{
	struct slice slice = { engine, .end_ns = queue_unaccounted_since(timeline, engine) };

	if (sharers->count)
		engine->first_run_ns = MIN(engine->first_run_ns, slice.end_ns);
	timeline->omissions.crowdings += sharers->count == SHARERS_MAX;

	for (unsigned int i = 0; i < sharers->count; i++) {
		struct request *request = sharers->requests[i];
		uint64_t next_came = i + 1 < sharers->count ?
					     sharers->requests[i + 1]->handover_ns :
					     NO_TIME;

		slice.request = request;
		slice.start_ns = slice.end_ns;
		slice.end_ns += (timeline->now_ns - slice.start_ns) / (sharers->count - i);
		if (next_came != NO_TIME)
			slice.end_ns = MAX(slice.end_ns, next_came);
		give_unblocked(timeline, slice, request, sharers->count > 1, i == 0);
	}
	engine->since_ns = timeline->now_ns;
	engine->was_idle = false;
	engine->given_ns = timeline->now_ns;
}

void queue_give_to_running(struct timeline *timeline, struct engine *engine)
{
	struct sharers sharers;

	sharers.requests[0] = engine->execution->running(engine);
	sharers.count = !!sharers.requests[0];
	queue_give_out(timeline, engine, &sharers);
}

void queue_add(struct timeline *timeline, struct request *request, bool overtakes)
{
	struct engine *engine = request->engine;
	struct slot *slot;

	if (engine->queue_length == QUEUE_MAX) {
		timeline->omissions.crowdings++;
		queue_remove(engine, engine->queue);
		engine->since_ns = timeline->now_ns;
	}
	if (!engine->queue) {
		engine->since_ns = timeline->now_ns;
		engine->was_idle = true;
	}

	slot = xalloc(sizeof(*slot));
	slot->request = request;
	if (overtakes && engine->queue) {
		struct slot *last = engine->queue->prev;

		assert(last);
		DL_PREPEND_ELEM(engine->queue, last, slot);
	} else {
		DL_APPEND(engine->queue, slot);
	}
	engine->queue_length++;
	request->slots++;
	request->handover_ns = timeline->now_ns;
	request->first_handover_ns = MIN(request->first_handover_ns, timeline->now_ns);
}

void queue_preempt(struct timeline *timeline, struct request *request)
{
	struct engine *engine = request->engine;
	struct slot *slot = queue_find(engine, request);

	if (!slot)
		return;
	if (slot == engine->queue) {
		queue_give_to_running(timeline, engine);
		request->preemptions += dependencies_met_ns(timeline, request) != NO_TIME;
	}
	queue_remove(engine, slot);
}
