// SPDX-License-Identifier: MIT
/*
 * A request that was handed over before the capture began shows only as it completes, is
 * preempted or is reset. It had the engine until then, or until the first that we saw arrive.
 */
#include "model/execution/before_capture.h"

/* The driver's own requests take no longer than this. */
#define EMPTY_REQUEST_NS (2 * NS_PER_MS)

bool before_capture_may_run_on(const struct timeline *timeline, const struct engine *engine)
{
	return !engine->has_completion && engine->basis == BASIS_INFERRED &&
	       timeline->execution_since_ns != NO_TIME && !engine_is_virtual(engine->id);
}

bool before_capture_has(const struct timeline *timeline, const struct request *request)
{
	return before_capture_may_run_on(timeline, request->engine) && !request->guilty &&
	       precedes_capture(request->context, request->seqno);
}

static uint64_t unclaimed_since(const struct timeline *timeline, const struct engine *engine)
{
	return MAX(timeline->execution_since_ns, engine->claimed_ns);
}

static void claim(struct timeline *timeline, struct request *request, uint64_t start_ns,
		  uint64_t end_ns)
{
	struct engine *engine = request->engine;
	struct slice slice = { engine, request, start_ns,
			       .end_ns = MIN(end_ns, engine->first_run_ns) };

	if (slice.start_ns < slice.end_ns &&
	    (request->process || slice.end_ns - slice.start_ns > EMPTY_REQUEST_NS))
		queue_give_slice(timeline, &slice, request);
	engine->claimed_ns = end_ns;

	/* What is queued cannot have run until now. */
	if (engine->first_run_ns == NO_TIME) {
		engine->since_ns = MAX(engine->since_ns, end_ns);
		engine->was_idle = false;
	}
}

/* The driver unwinds requests newest first, so only the next event shows which was running. */
void before_capture_preempt(const struct timeline *timeline, struct request *request)
{
	request->engine->unwound = request;
	request->engine->unwound_ns = timeline->now_ns;
}

void before_capture_settle(struct timeline *timeline, struct engine *engine)
{
	struct request *request = engine->unwound;

	engine->unwound = NULL;
	if (request)
		claim(timeline, request, unclaimed_since(timeline, engine), engine->unwound_ns);
}

void before_capture_end(struct timeline *timeline, struct request *request)
{
	const struct engine *engine = request->engine;
	uint64_t start_ns = unclaimed_since(timeline, engine), now_ns = timeline->now_ns;
	bool may_be_late = !request->waiters &&
			   engine->last_retired == ((uint64_t)request->ctx << 32 | request->seqno);

	/* It may have ended before the capture began. Only what was queued behind it is sure. */
	if (may_be_late && now_ns - start_ns < SIGNAL_DELAY_MAX_NS) {
		uint64_t sure_ns = engine->queue ? MAX(engine->since_ns, start_ns) : now_ns;

		timeline->omissions.doubted_ns = MAX(timeline->omissions.doubted_ns,
						     sure_ns - start_ns);
		start_ns = sure_ns;
	}
	claim(timeline, request, start_ns, now_ns);
}
