// SPDX-License-Identifier: MIT
/*
 * Who has an engine. Each hand-over or "in" takes a slot at the back of the
 * engine's queue, and the context at the front is the one running. Time is
 * given out afterwards, when an event shows how it must have been spent.
 */
#include <stdlib.h>

#include "model/timeline_state.h"
#include "base/util.h"

#define QUEUE_MAX     4096
#define DELAY_MAX_NS  (2 * NS_PER_MS)
#define DELAYS_NEEDED 2
#define SHARERS_MAX   256

struct slot {
	struct request *request;
	struct slot *prev, *next;
};

/* Requests that ran one after another, with nothing to show where one ended. */
struct sharers {
	struct request *requests[SHARERS_MAX];
	unsigned int count;
};

static void share_with(struct sharers *sharers, struct request *request)
{
	if (sharers->count < SHARERS_MAX)
		sharers->requests[sharers->count++] = request;
}

static void remove_slot(struct engine *engine, struct slot *slot)
{
	slot->request->slots--;
	engine->queue_length--;
	engine->in_later_port = NULL;
	DL_DELETE(engine->queue, slot);
	free(slot);
}

static struct slot *find_slot(const struct engine *engine, const struct request *request)
{
	struct slot *slot = request->slots ? engine->queue : NULL;

	/* Preemption takes requests back from the last. */
	if (slot && request->slots == 1 && slot->prev->request == request)
		return slot->prev;
	while (slot && slot->request != request)
		slot = slot->next;
	return slot;
}

void execution_forget(struct request *request)
{
	struct slot *slot;

	while ((slot = find_slot(request->engine, request)))
		remove_slot(request->engine, slot);
	if (request->engine->unwound == request)
		request->engine->unwound = NULL;
}

static void give(struct timeline *timeline, const struct slice *slice, struct request *request,
		 bool shared, bool first)
{
	enum basis basis = slice->engine->basis;

	if (request->start_ns == NO_TIME) {
		request->start_ns = slice->start_ns;
		request->start_basis = first ? basis : BASIS_INFERRED;
		request->run_basis = basis;
	}
	if (shared)
		request->run_basis = BASIS_INFERRED;
	request->run_ns += slice->end_ns - slice->start_ns;

	if (timeline->waits)
		waits_see_slice(timeline, slice);
	if (timeline->observer.slice)
		timeline->observer.slice(timeline->observer.context, slice);
}

/* For a slice of a request whose start was not seen. */
void execution_give(struct timeline *timeline, const struct slice *slice, struct request *request)
{
	give(timeline, slice, request, false, false);
	request->start_basis = request->run_basis = BASIS_UNKNOWN;
}

/* Waking an idle engine and signalling take time that is not execution; see note_delay(). */
static uint64_t unaccounted_since(const struct timeline *timeline, const struct engine *engine)
{
	bool delayed = engine->was_idle && engine->basis == BASIS_INFERRED;

	/* Never more than half, in case the estimate is wrong. */
	return engine->since_ns +
	       MIN(delayed ? engine->delay_ns : 0, (timeline->now_ns - engine->since_ns) / 2);
}

/* Splits the time up to now evenly, except that none runs before it was handed over. */
static void give_out(struct timeline *timeline, struct engine *engine,
		     const struct sharers *sharers)
{
	struct slice slice = { engine, .end_ns = unaccounted_since(timeline, engine) };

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
		give(timeline, &slice, request, sharers->count > 1, i == 0);
	}
	engine->since_ns = timeline->now_ns;
	engine->was_idle = false;
	engine->given_ns = timeline->now_ns;
}

/* An "in" stands for its context's earlier requests too. The driver's own are empty. */
static struct request *running(const struct engine *engine)
{
	struct request *front = engine->queue ? engine->queue->request : NULL;

	if (!front || engine->basis != BASIS_MEASURED)
		return front && !front->is_drivers ? front : NULL;

	for (int steps = 0;
	     steps < SHARERS_MAX && front != front->context->requests && !is_complete(front->prev);
	     steps++)
		front = front->prev;
	return front;
}

static void give_to_running(struct timeline *timeline, struct engine *engine)
{
	struct sharers sharers;

	sharers.requests[0] = running(engine);
	sharers.count = !!sharers.requests[0];
	give_out(timeline, engine, &sharers);
}

bool execution_current(const struct timeline *timeline, const struct engine *engine,
		       struct slice *slice)
{
	*slice = (struct slice){ engine, running(engine), unaccounted_since(timeline, engine),
				 timeline->now_ns };
	return slice->request;
}

void execution_enter(struct timeline *timeline, struct request *request, uint64_t port)
{
	struct engine *engine = request->engine;
	struct slot *slot;

	earlier_settle(timeline, engine);

	/* A second hand-over means a preemption that we did not see. A second "in" has its "out". */
	if (engine->basis == BASIS_INFERRED) {
		execution_preempt(timeline, request);
		if (is_complete(request))
			return;
	}
	if (engine->queue_length == QUEUE_MAX) {
		timeline->omissions.crowdings++;
		remove_slot(engine, engine->queue);
		engine->since_ns = timeline->now_ns;
	}
	if (!engine->queue) {
		engine->since_ns = timeline->now_ns;
		engine->was_idle = true;
	}

	slot = xalloc(sizeof(*slot));
	slot->request = request;
	/* The driver fills an engine's ports from the last, but the first runs first. */
	if (!port && engine->in_later_port)
		DL_PREPEND_ELEM(engine->queue, engine->in_later_port, slot);
	else
		DL_APPEND(engine->queue, slot);
	engine->in_later_port = port ? slot : NULL;
	engine->queue_length++;
	request->slots++;
	request->handover_ns = timeline->now_ns;
	request->first_handover_ns = MIN(request->first_handover_ns, timeline->now_ns);
}

void execution_preempt(struct timeline *timeline, struct request *request)
{
	struct engine *engine = request->engine;
	struct slot *slot = find_slot(engine, request);

	if (!slot)
		return;
	if (slot == engine->queue) {
		give_to_running(timeline, engine);
		request->preemptions++;
	}
	remove_slot(engine, slot);
}

static int by_value(const void *a, const void *b)
{
	return COMPARE(*(const uint64_t *)a, *(const uint64_t *)b);
}

/*
 * The driver's own requests hold no work, so the time that one takes on an idle
 * engine is what hand-over and signalling add to any request. Some are signalled
 * lazily, so the mean leaves out those far above the quickest.
 */
static void note_delay(struct engine *engine, uint64_t delay_ns)
{
	uint64_t sorted[RECENT_DELAYS], sum = 0;
	size_t count, kept = 0;

	if (delay_ns > DELAY_MAX_NS)
		return;
	engine->delays_ns[engine->delay_count++ % RECENT_DELAYS] = delay_ns;
	count = MIN(engine->delay_count, RECENT_DELAYS);
	memcpy(sorted, engine->delays_ns, sizeof(sorted));
	qsort(sorted, count, sizeof(*sorted), by_value);

	do
		sum += sorted[kept++];
	while (kept < count && sorted[kept] <= 3 * sorted[count / 8]);
	engine->delay_ns = count < DELAYS_NEEDED ? 0 : sum / kept;
}

/*
 * Requests ahead of a complete one are done too, unless we would have been told:
 * then the firmware ran this one first, and they keep their places.
 */
static void infer_completion(struct timeline *timeline, struct request *request, struct slot *last)
{
	bool prompt = timeline->switched_on & EVENT_BIT(PROMPT_COMPLETION);
	struct engine *engine = request->engine;
	struct slot *slot, *next, *end = last->next;
	struct sharers sharers;

	if (request->is_drivers && last == engine->queue && engine->was_idle) {
		note_delay(engine, timeline->now_ns - engine->since_ns);
		request->context->delays_given++;
	}

	sharers.count = 0;
	for (slot = engine->queue; slot != end; slot = next) {
		struct request *ahead = slot->request;

		next = slot->next;
		if ((prompt || ahead->waiters) && ahead->context != request->context &&
		    !ahead->is_drivers)
			continue;
		if (!ahead->is_drivers)
			share_with(&sharers, ahead);
		ahead->left_ns = timeline->now_ns;
		remove_slot(engine, slot);
	}

	/* Whatever was overtaken had the engine until this one came. */
	if (engine->queue && engine->queue != end) {
		uint64_t now_ns = timeline->now_ns;

		if (sharers.count)
			timeline->now_ns = MAX(engine->since_ns, sharers.requests[0]->handover_ns);
		if (timeline->now_ns > engine->since_ns)
			give_to_running(timeline, engine);
		timeline->now_ns = now_ns;
	}
	give_out(timeline, engine, &sharers);
}

/* The front context has got as far as the end of @request. */
static void measure_completion(struct timeline *timeline, struct request *request)
{
	struct request *sharer = running(request->engine);
	struct sharers sharers;

	sharers.count = 0;
	for (; sharer && seqno_before(sharer->seqno, request->seqno); sharer = sharer->next)
		if (!is_complete(sharer))
			share_with(&sharers, sharer);
	share_with(&sharers, request);
	give_out(timeline, request->engine, &sharers);
}

static bool is_in_front(const struct request *request)
{
	const struct slot *front = request->engine->queue;

	return front && front->request->context == request->context;
}

/* Called before @request is marked complete. */
void execution_complete(struct timeline *timeline, struct request *request)
{
	struct slot *slot;

	earlier_settle(timeline, request->engine);
	if (earlier_is(timeline, request)) {
		earlier_end(timeline, request);
		return;
	}
	request->engine->has_completion |= !request->is_drivers;

	if (request->engine->basis == BASIS_MEASURED) {
		if (is_in_front(request))
			measure_completion(timeline, request);
	} else if ((slot = find_slot(request->engine, request))) {
		infer_completion(timeline, request, slot);
	}
}

/* Older kernels give an "out" only for the last of a context's requests. */
void execution_out(struct timeline *timeline, struct request *request, bool completed)
{
	struct engine *engine = request->engine;
	struct slot *last = find_slot(engine, request), *slot, *next, *end;
	bool was_running = is_in_front(request);

	timeline->omissions.outs++;
	if (!last) {
		timeline->omissions.stray_outs += engine->has_paired_out && !timeline->gaps;
		/* It came in before the capture began. */
		if (!engine->has_paired_out && !timeline->gaps) {
			engine->since_ns = MAX(timeline->first_ns, engine->given_ns);
			give_out(timeline, engine, &(struct sharers){ { request }, 1 });
			request->start_basis = request->run_basis = BASIS_UNKNOWN;
		}
		return;
	}

	if (was_running && completed)
		measure_completion(timeline, request);
	else if (was_running || completed)
		give_to_running(timeline, engine);

	for (slot = engine->queue, end = last->next; slot != end; slot = next) {
		next = slot->next;
		timeline->omissions.stray_outs += completed &&
						  slot->request->context != request->context;
		if (completed || slot->request->context == request->context) {
			slot->request->left_ns = timeline->now_ns;
			remove_slot(engine, slot);
		}
	}
	request->has_own_out = engine->has_paired_out = true;
	if (was_running && !completed && !is_in_front(request))
		request->preemptions++;
}

/* It would not yield, so it has had the engine all along, whatever was handed over since. */
void execution_hung(struct timeline *timeline, struct request *request)
{
	earlier_settle(timeline, request->engine);
	if (earlier_is(timeline, request))
		earlier_end(timeline, request);
	else if (request->engine->queue && request->start_ns != NO_TIME)
		give_out(timeline, request->engine, &(struct sharers){ { request }, 1 });
}

/* We see no further. What was running is taken to have run until now. */
void execution_stop(struct timeline *timeline, struct engine *engine)
{
	earlier_settle(timeline, engine);
	if (engine->queue)
		give_to_running(timeline, engine);
	while (engine->queue)
		remove_slot(engine, engine->queue);
}

struct request *execution_find_global(const struct engine *engine, uint64_t global)
{
	for (const struct slot *slot = engine->queue; slot; slot = slot->next)
		if (slot->request->global == global)
			return slot->request;
	return NULL;
}
