// SPDX-License-Identifier: MIT
/* Execution as inferred from hand-over, preemption and completion. */
#include "model/execution/methods.h"

#define DELAY_MAX_NS  (2 * NS_PER_MS)
#define DELAYS_NEEDED 2

/* The driver's own requests hold no work. */
static struct request *front_request(const struct engine *engine)
{
	return engine->queue && !engine->queue->request->is_drivers ? engine->queue->request : NULL;
}

/* A second hand-over means a preemption that we did not see. */
static void enter(struct timeline *timeline, struct request *request, bool overtakes)
{
	queue_preempt(timeline, request);
	if (!is_complete(request))
		queue_add(timeline, request, overtakes);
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
static void complete(struct timeline *timeline, struct request *request)
{
	bool prompt = timeline->switched_on & EVENT_BIT(PROMPT_COMPLETION);
	struct engine *engine = request->engine;
	struct slot *last = queue_find(engine, request), *end = last ? last->next : NULL, *slot,
		    *next;
	struct sharers sharers;

	if (!last)
		return;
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
		queue_remove(engine, slot);
	}

	/* Whatever was overtaken had the engine until this one came. */
	if (engine->queue && engine->queue != end) {
		uint64_t now_ns = timeline->now_ns;

		if (sharers.count)
			timeline->now_ns = MAX(engine->since_ns, sharers.requests[0]->handover_ns);
		if (timeline->now_ns > engine->since_ns)
			queue_give_to_running(timeline, engine);
		timeline->now_ns = now_ns;
	}
	queue_give_out(timeline, engine, &sharers);
}

const struct execution inferred_execution = { front_request, enter, complete, queue_give_whole };
