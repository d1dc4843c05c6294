// SPDX-License-Identifier: MIT
#include "model/critical_path.h"

#include "model/execution/counted.h"
#include "model/execution/execution.h"

/* For each engine. The older half goes when it is full. */
#define HISTORY_MAX	 65536
#define CLASS_SLICES_MAX 4096
#define RECENT_SLICES	 16
/* How long after a dependency's signal its dependent may become ready because of it. */
#define READY_DELAY_MAX_NS NS_PER_MS

struct past_slice {
	uint64_t start_ns;
	uint64_t end_ns;
	const struct process *process;
	uint32_t serial; /* of its request, and of that one's context */
	uint32_t context;
};

static struct past_slice past_of(const struct slice *slice)
{
	const struct request *request = slice->request;

	return (struct past_slice){ slice->start_ns, slice->end_ns, request->process,
				    request->serial, request->key >> 32 };
}

/* A poll is known to have been a wait only at its end, and a frame at its flip, so then every slice is needed. */
void critical_path_note_slice(const struct timeline *timeline, const struct slice *slice)
{
	struct engine *engine = timeline->engines[slice->engine->index];
	size_t place;

	if (!timeline->waits && !timeline->held_waits &&
	    !(timeline->captured & LATE_NAMING_EVENTS)) {
		engine->history_count = 0;
		return;
	}
	if (engine->history_count == HISTORY_MAX) {
		engine->history_count /= 2;
		engine->history_since_ns = engine->history[engine->history_count - 1].end_ns;
		memcpy(engine->history, engine->history + engine->history_count,
		       engine->history_count * sizeof(*engine->history));
	}
	engine->history = xextend(engine->history, &engine->history_capacity, engine->history_count,
				  sizeof(*engine->history));
	/* A request that others overtook is given its slices after theirs. */
	for (place = engine->history_count++;
	     place && engine->history[place - 1].end_ns > slice->end_ns;)
		place--;
	memmove(engine->history + place + 1, engine->history + place,
		(engine->history_count - 1 - place) * sizeof(*engine->history));
	engine->history[place] = past_of(slice);
}

static void blame(struct wait *wait, const struct process *process, uint64_t time_ns)
{
	struct rival *rival = wait->rivals, *last = rival + WAIT_RIVALS - 1;

	wait->others_ns += time_ns;
	while (rival < last && rival->time_ns && rival->process != process)
		rival++;
	if (rival->process != process && rival->time_ns >= time_ns)
		return;

	*rival = (struct rival){ process,
				 time_ns + (rival->process == process ? rival->time_ns : 0) };
	for (; rival > wait->rivals && rival->time_ns > rival[-1].time_ns; rival--) {
		struct rival longer = rival[0];

		rival[0] = rival[-1];
		rival[-1] = longer;
	}
}

static void add_slice(struct wait *parts, const struct request *awaited, struct past_slice ran)
{
	uint64_t start_ns = MAX(ran.start_ns, parts->begin_ns),
		 end_ns = MIN(ran.end_ns, parts->end_ns);
	/* Up to Haswell, every process on an engine has the same context. */
	bool is_own = ran.process && awaited->process ? ran.process == awaited->process :
							ran.context == awaited->key >> 32;

	if (start_ns >= end_ns)
		return;
	if (ran.serial == (uint32_t)awaited->serial)
		parts->running_ns += end_ns - start_ns;
	else if (is_own)
		parts->own_earlier_ns += end_ns - start_ns;
	else
		blame(parts, ran.process, end_ns - start_ns);
}

/* Others in a class of engines run beside a request, and need not have been in its way. */
static void add_class_slices(struct wait *parts, const struct timeline *timeline,
			     const struct request *request, size_t first)
{
	const struct engine *engine = request->engine;
	struct slice ongoing;

	for (size_t i = first; i < MIN(engine->history_count, first + CLASS_SLICES_MAX); i++)
		if (engine->history[i].context == request->key >> 32)
			add_slice(parts, request, engine->history[i]);
	if (counted_ongoing_in_class(timeline, request, &ongoing))
		add_slice(parts, request, past_of(&ongoing));
}

/* Who had @request's engine between the two times. */
static struct wait engine_parts(const struct timeline *timeline, const struct request *request,
				uint64_t begin_ns, uint64_t end_ns, bool is_whole)
{
	const struct engine *engine = request->engine;
	struct wait parts = { .begin_ns = begin_ns, .end_ns = end_ns, .basis = engine->basis };
	size_t first = 0;
	struct slice current;

	if (!is_whole || !parts.basis || request->gaps != timeline->gaps ||
	    begin_ns < engine->history_since_ns ||
	    (request->submit_ns == NO_TIME && request->first_handover_ns == NO_TIME))
		return (struct wait){ .running_ns = NO_TIME,
				      .own_earlier_ns = NO_TIME,
				      .others_ns = NO_TIME };

	if (engine->history_count > RECENT_SLICES &&
	    engine->history[engine->history_count - RECENT_SLICES].end_ns <= begin_ns)
		first = engine->history_count - RECENT_SLICES;
	for (size_t after = engine->history_count; first < after;) {
		size_t middle = first + (after - first) / 2;

		if (engine->history[middle].end_ns <= begin_ns)
			first = middle + 1;
		else
			after = middle;
	}
	if (engine->is_unplaced) {
		add_class_slices(&parts, timeline, request, first);
		return parts;
	}
	for (size_t i = first; i < engine->history_count && engine->history[i].start_ns < end_ns;
	     i++)
		add_slice(&parts, request, engine->history[i]);
	if (execution_current(timeline, engine, &current) && !engine->clocks)
		add_slice(&parts, request, past_of(&current));
	for (struct interval rest = { begin_ns, end_ns };
	     counted_next_ongoing(timeline, engine, &rest, &current);)
		add_slice(&parts, request, past_of(&current));
	return parts;
}

/* When the driver let it go to an engine. For one that came before the capture, assume always. */
static uint64_t ready_since(const struct timeline *timeline, const struct request *request)
{
	if (request->submit_ns == NO_TIME || !(timeline->captured & EVENT_BIT(READY)))
		return request->ready_ns == NO_TIME ? 0 : request->ready_ns;
	return MIN(request->ready_ns, MIN(request->first_handover_ns, request->complete_ns));
}

/* On one engine the driver orders two requests without asking for the first one's signal. */
static bool is_signalled_late(const struct request *needed, const struct request *request)
{
	return needed->engine == request->engine && needed->complete_basis != BASIS_MEASURED &&
	       needed->complete_ns > request->complete_ns;
}

/* Returns the dependency that was met last, if any, and sets *@runnable_ns to when the request could run. */
static const struct dependency *last_dependency(const struct timeline *timeline,
						const struct request *request,
						uint64_t *runnable_ns)
{
	const struct dependency *last = NULL, *foreign = NULL;
	uint64_t ready_ns = ready_since(timeline, request), met_ns = 0;

	for (unsigned int i = 0; i < request->dependency_count; i++) {
		const struct dependency *dependency = &request->dependencies[i];
		const struct request *other = dependency->request;

		if (!other) {
			foreign = dependency;
		} else if ((is_complete(other) || other->gaps == timeline->gaps) &&
			   !is_signalled_late(other, request) && other->complete_ns >= met_ns) {
			met_ns = other->complete_ns;
			last = dependency;
		}
	}
	*runnable_ns = MAX(ready_ns, met_ns);

	/* We do not see a foreign fence signal, but it is what a request that is ready late waited for. */
	return foreign && (!last || (ready_ns > met_ns && ready_ns - met_ns > READY_DELAY_MAX_NS)) ?
		       foreign :
		       last;
}

static uint64_t clamp(uint64_t time_ns, uint64_t low_ns, uint64_t high_ns)
{
	return MIN(MAX(time_ns, low_ns), high_ns);
}

/*
 * Each link takes the end of the stretch that is left: from when its request could run.
 * The time before that is its last dependency's, or stays its own if none is known.
 */
static void walk(struct timeline *timeline, struct wait *wait, const struct request *request,
		 uint64_t end_ns, bool is_whole)
{
	uint64_t begin_ns = wait->begin_ns, runnable_ns;
	bool has_lower_priority = false;

	while (request) {
		const struct dependency *dependency = last_dependency(timeline, request,
								      &runnable_ns);
		uint64_t submit_ns = request->submit_ns == NO_TIME ?
					     begin_ns :
					     clamp(request->submit_ns, begin_ns, end_ns);
		uint64_t from_ns = clamp(runnable_ns, submit_ns, end_ns);
		struct wait parts = engine_parts(timeline, request, from_ns, end_ns, is_whole);
		struct link *link = &wait->chain[wait->chain_length++];

		*link = (struct link){ request->process,
				       request->engine,
				       request->ctx,
				       request->seqno,
				       request->complete_ns > wait->end_ns + wait->led_ns,
				       has_lower_priority,
				       end_ns - begin_ns,
				       parts.running_ns,
				       parts.others_ns,
				       submit_ns - begin_ns,
				       parts.rivals[0].process,
				       parts.rivals[0].time_ns };
		if (link == wait->chain) {
			wait->basis = parts.basis;
			wait->running_ns = parts.running_ns;
			wait->own_earlier_ns = parts.own_earlier_ns;
			wait->others_ns = parts.others_ns;
			wait->dependencies_ns = from_ns - submit_ns;
			memcpy(wait->rivals, parts.rivals, sizeof(wait->rivals));
		}
		if (!dependency || !is_whole || wait->chain_length + 1 >= CHAIN_MAX)
			return;

		request = dependency->request;
		begin_ns = submit_ns;
		end_ns = request ? MIN(request->complete_ns, from_ns) : from_ns;
		if (end_ns <= begin_ns)
			return;
		link->time_ns -= end_ns - begin_ns;
		has_lower_priority = dependency->has_lower_priority;
		if (!request)
			wait->chain[wait->chain_length++] =
				(struct link){ dependency->foreign_process,
					       NULL,
					       dependency->ctx,
					       dependency->seqno,
					       runnable_ns == NO_TIME,
					       .time_ns = end_ns - begin_ns,
					       .running_ns = NO_TIME,
					       .others_ns = NO_TIME };
	}
}

void critical_path_explain(struct timeline *timeline, struct wait *wait,
			   const struct request *request, bool is_whole)
{
	uint64_t complete_ns = clamp(request->complete_ns, wait->begin_ns, wait->end_ns);

	timeline->chain = timeline->chain ?: xalloc(CHAIN_MAX * sizeof(*timeline->chain));
	wait->chain = timeline->chain;
	wait->serial = request->serial;
	wait->engine = request->engine;
	wait->ctx = request->ctx;
	wait->seqno = request->seqno;
	walk(timeline, wait, request, complete_ns, is_whole);

	/* Without the edges, a wait on a semaphore looks like execution, so none seen is not none. */
	if (!is_whole || !(timeline->captured & (EVENT_BIT(READY) | EVENT_BIT(DEPENDENCY))) ||
	    (!wait->dependencies_ns && !(timeline->captured & EVENT_BIT(DEPENDENCY))))
		wait->dependencies_ns = NO_TIME;
	/* A waiter that polls can see the end before any event tells of it. */
	wait->waking_ns = is_complete(request) || wait->basis ? wait->end_ns - complete_ns :
								NO_TIME;
}
