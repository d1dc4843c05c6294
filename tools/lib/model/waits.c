// SPDX-License-Identifier: MIT
#include "model/waits.h"

#include "model/execution/execution.h"

struct open_wait {
	struct wait wait;
	struct request *request;
	uint64_t gaps;
	/* While a load-balanced request is unplaced: what it would be behind on each engine. */
	struct wait *candidates;
	size_t candidate_count;
	struct open_wait *prev, *next;
};

static void drop(struct timeline *timeline, struct open_wait *open)
{
	DL_DELETE(timeline->waits, open);
	timeline->wait_count--;
	open->request->waiters--;
	request_release(open->request);
	free(open->candidates);
	free(open);
}

/* A thread waits for one thing at a time. Without threads, go by the request. */
static struct open_wait *find(const struct timeline *timeline, const struct event *event)
{
	uint32_t tid = event_get(event, FIELD(TID));
	struct open_wait *open;

	for (open = timeline->waits; open; open = open->next)
		if (open->wait.tid == tid &&
		    (tid || open->wait.seqno == event_get(event, FIELD(SEQNO))))
			break;
	return open;
}

void waits_begin(struct timeline *timeline, struct request *request, const struct event *event)
{
	struct open_wait *open = find(timeline, event);

	request->waiters++;
	/* A wait whose end is not in the capture must not stay for ever. */
	if (!open && timeline->wait_count == OPEN_WAITS_MAX) {
		open = timeline->waits;
		timeline->omissions.waits++;
		timeline->waits_since_ns = NO_TIME;
	}
	if (open)
		drop(timeline, open);

	open = xalloc(sizeof(*open));
	open->request = request;
	open->gaps = timeline->gaps;
	open->wait.process = processes_get(timeline->processes, event);
	open->wait.tid = event_get(event, FIELD(TID));
	open->wait.serial = request->serial;
	open->wait.ctx = request->ctx;
	open->wait.seqno = request->seqno;
	open->wait.begin_ns = event->time_ns;
	DL_APPEND(timeline->waits, open);
	timeline->wait_count++;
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

/* From when it could run. For one that came before the capture, assume always. */
static uint64_t runnable_since(const struct timeline *timeline, const struct request *request)
{
	if (request->submit_ns == NO_TIME || !(timeline->captured & EVENT_BIT(READY)))
		return request->ready_ns == NO_TIME ? 0 : request->ready_ns;
	return MIN(request->ready_ns, MIN(request->first_handover_ns, request->complete_ns));
}

static struct wait *parts_for(struct open_wait *open, const struct engine *engine)
{
	const struct engine *own = open->request->engine;

	if (engine == own)
		return &open->wait;
	if (!engine_is_virtual(own->id))
		return NULL;
	open->candidates = xextend(open->candidates, &open->candidate_count, engine->index,
				   sizeof(*open->candidates));
	return &open->candidates[engine->index];
}

static void adopt_candidate(struct open_wait *open)
{
	size_t index = open->request->engine->index;

	if (index >= open->candidate_count)
		return;
	open->wait.own_earlier_ns += open->candidates[index].own_earlier_ns;
	for (size_t i = 0; i < WAIT_RIVALS && open->candidates[index].rivals[i].time_ns; i++)
		blame(&open->wait, open->candidates[index].rivals[i].process,
		      open->candidates[index].rivals[i].time_ns);
}

/* Up to Haswell, every process on an engine has the same context. */
static bool have_one_submitter(const struct request *a, const struct request *b)
{
	return a->process && b->process ? a->process == b->process : a->context == b->context;
}

static void see_slice(const struct timeline *timeline, struct open_wait *open,
		      const struct slice *slice)
{
	const struct request *awaited = open->request, *ran = slice->request;
	uint64_t start = MAX(slice->start_ns,
			     MAX(open->wait.begin_ns, runnable_since(timeline, awaited)));
	uint64_t end = MIN(slice->end_ns, awaited->complete_ns);
	struct wait *parts = start < end ? parts_for(open, slice->engine) : NULL;

	if (!parts)
		return;

	if (ran == awaited)
		parts->running_ns += end - start;
	else if (have_one_submitter(ran, awaited))
		parts->own_earlier_ns += end - start;
	else
		blame(parts, ran->process, end - start);
}

void waits_see_slice(struct timeline *timeline, const struct slice *slice)
{
	for (struct open_wait *open = timeline->waits; open; open = open->next)
		see_slice(timeline, open, slice);
}

static uint64_t within(const struct wait *wait, uint64_t time_ns)
{
	return MIN(MAX(time_ns, wait->begin_ns), wait->end_ns);
}

static void explain(struct timeline *timeline, struct open_wait *open)
{
	const struct request *request = open->request;
	struct wait *wait = &open->wait;
	bool whole = open->gaps == timeline->gaps;
	struct slice current;

	wait->end_ns = timeline->now_ns;
	wait->engine = request->engine;
	adopt_candidate(open);
	if (execution_current(timeline, request->engine, &current))
		see_slice(timeline, open, &current);

	wait->basis = whole && request->gaps == timeline->gaps ? request->engine->basis :
								 BASIS_UNKNOWN;
	if (request->submit_ns == NO_TIME && request->first_handover_ns == NO_TIME)
		wait->basis = BASIS_UNKNOWN;
	if (wait->basis == BASIS_UNKNOWN) {
		wait->running_ns = wait->own_earlier_ns = wait->others_ns = NO_TIME;
		memset(wait->rivals, 0, sizeof(wait->rivals));
	}

	wait->dependencies_ns = NO_TIME;
	if (whole && (timeline->captured & EVENT_BIT(READY)))
		wait->dependencies_ns = within(wait, runnable_since(timeline, request)) -
					wait->begin_ns;

	/* A waiter that polls can see the end before any event tells of it. */
	wait->waking_ns = NO_TIME;
	if (is_complete(request))
		wait->waking_ns = wait->end_ns - within(wait, request->complete_ns);
	else if (wait->basis != BASIS_UNKNOWN)
		wait->waking_ns = 0;

	if (timeline->observer.wait)
		timeline->observer.wait(timeline->observer.context, wait);
}

bool waits_end(struct timeline *timeline, const struct event *event)
{
	struct open_wait *open = find(timeline, event);

	if (!open)
		return false;
	if (open->wait.seqno == event_get(event, FIELD(SEQNO)) &&
	    open->wait.ctx == event_get(event, FIELD(CTX)))
		explain(timeline, open);
	drop(timeline, open);
	return true;
}

/* For an end with no begin, whose request is from before the capture. */
void waits_end_earlier(struct timeline *timeline, const struct engine *engine,
		       const struct event *event)
{
	struct wait wait = {
		.engine = engine,
		.tid = event_get(event, FIELD(TID)),
		.ctx = event_get(event, FIELD(CTX)),
		.seqno = event_get(event, FIELD(SEQNO)),
		.begin_ns = timeline->waits_since_ns,
		.end_ns = event->time_ns,
		.began_earlier = true,
	};

	if (wait.begin_ns >= wait.end_ns || !(timeline->captured & EVENT_BIT(WAIT_BEGIN)) ||
	    !timeline->observer.wait)
		return;
	wait.process = processes_get(timeline->processes, event);
	wait.running_ns = wait.own_earlier_ns = wait.others_ns = NO_TIME;
	wait.dependencies_ns = wait.waking_ns = NO_TIME;
	timeline->observer.wait(timeline->observer.context, &wait);
}

void waits_finish(struct timeline *timeline)
{
	while (timeline->waits) {
		struct open_wait *open = timeline->waits;

		/* If its end may have been lost, it says nothing. */
		open->wait.unfinished = true;
		if (open->gaps == timeline->gaps && (timeline->captured & EVENT_BIT(WAIT_END)) &&
		    !open->request->is_finished)
			explain(timeline, open);
		drop(timeline, open);
	}
}
