// SPDX-License-Identifier: MIT
#include "model/execution/execution.h"

#include "model/execution/counted.h"
#include "model/execution/methods.h"
#include "model/dependencies.h"

static bool can_count(uint64_t captured)
{
	return (captured & COUNTING_EVENTS) == COUNTING_EVENTS;
}

static enum basis basis_of(uint64_t captured, const struct engine *engine)
{
	if (!engine->id || (engine->is_unplaced && !can_count(captured)))
		return BASIS_UNKNOWN;
	if ((captured & EVENT_BIT(IN)) && (captured & EVENT_BIT(OUT)))
		return BASIS_MEASURED;
	if ((captured & (EVENT_BIT(HANDOVER) | EVENT_BIT(IN))) && (captured & COMPLETIONS))
		return BASIS_INFERRED;
	return BASIS_UNKNOWN;
}

void execution_choose(struct engine *engine, uint64_t captured)
{
	engine->basis = basis_of(captured, engine);
	engine->execution = engine->basis == BASIS_MEASURED	 ? &in_out_execution :
			    engine->basis && can_count(captured) ? &counted_execution :
								   &inferred_execution;
}

void execution_enter(struct timeline *timeline, struct request *request, const struct event *event)
{
	struct engine *engine = request->engine;
	bool prefer_in = engine->basis == BASIS_MEASURED ||
			 !(timeline->captured & EVENT_BIT(HANDOVER));

	/* The firmware runs these side by side, on engines that it does not name. */
	if (engine_is_virtual(engine->id)) {
		engine->is_unplaced = true;
		execution_choose(engine, timeline->captured);
	}
	if (engine->basis != BASIS_UNKNOWN && prefer_in == (event->id == I915_TRACE_IN)) {
		before_capture_settle(timeline, engine);
		engine->execution->enter(timeline, request, event_get(event, FIELD(OVERTAKES)));
	}
}

void execution_preempt(struct timeline *timeline, struct request *request)
{
	if (before_capture_has(timeline, request))
		before_capture_preempt(timeline, request);
	else
		queue_preempt(timeline, request);
}

void execution_out(struct timeline *timeline, struct request *request, bool completed)
{
	in_out_leave(timeline, request, completed);
}

/* Called before @request is marked complete. */
void execution_complete(struct timeline *timeline, struct request *request)
{
	before_capture_settle(timeline, request->engine);
	if (before_capture_has(timeline, request)) {
		before_capture_end(timeline, request);
		return;
	}
	request->engine->has_completion |= !request->is_drivers;
	request->engine->execution->complete(timeline, request);

	/* It was seen to complete before its dependency was, so it ran for next to no time. */
	if (request->dependencies && request->start_ns == NO_TIME && !request->is_counted &&
	    request->handover_ns != NO_TIME) {
		request->start_ns = timeline->now_ns;
		request->start_basis = request->run_basis = BASIS_INFERRED;
	}
}

/* A hung request would not yield, so it has had the engine all along, whatever was handed over since. */
void execution_hung(struct timeline *timeline, struct request *request)
{
	before_capture_settle(timeline, request->engine);
	if (before_capture_has(timeline, request))
		before_capture_end(timeline, request);
	else if (request->is_counted)
		counted_hung(timeline, request);
	else if (request->engine->queue &&
		 (request->start_ns != NO_TIME ||
		  request->engine->execution->running(request->engine) == request))
		queue_give_out(timeline, request->engine, &(struct sharers){ { request }, 1 });
}

/* For a gap, or the end of the capture. The running request is taken to have run until now. */
void execution_stop(struct timeline *timeline, struct engine *engine)
{
	before_capture_settle(timeline, engine);
	if (engine->queue)
		queue_give_to_running(timeline, engine);
	while (engine->queue)
		queue_remove(engine, engine->queue);
}

bool execution_current(const struct timeline *timeline, const struct engine *engine,
		       struct slice *slice)
{
	*slice = (struct slice){ engine, engine->execution->running(engine),
				 queue_unaccounted_since(timeline, engine),
				 .end_ns = timeline->now_ns };
	if (slice->request)
		slice->start_ns = MAX(slice->start_ns,
				      dependencies_met_ns(timeline, slice->request));
	return slice->request && !slice->request->is_counted;
}
