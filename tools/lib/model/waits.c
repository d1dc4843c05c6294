// SPDX-License-Identifier: MIT
#include "model/waits.h"

#include "base/text.h"
#include "model/critical_path.h"
#include "model/dependencies.h"
#include "model/execution/counted.h"

/* Further requests that one wait is for. */
#define ALSO_MAX 8
#define HELD_MAX 16384
/* A signal this near to a timeout, or to the end of the capture, may have raced with it. */
#define SIGNAL_RACE_MAX_NS NS_PER_MS
/* xe wakes those who wait on user fences before it signals the job, so they can return first. */
#define USER_FENCE_LEAD_MAX_NS (10 * NS_PER_MS)
#define LEADS_SEARCHED_MAX     64

struct open_wait {
	struct wait wait;
	struct request *request; /* or NULL */
	struct request *also[ALSO_MAX];
	unsigned int also_count;
	uint64_t gaps;
	uint32_t id; /* of the event that began it */
	uint64_t lead_max_ns; /* how long after its end a completion may yet explain it */
	struct open_wait *prev, *next;
};

static void let_go(struct request *request)
{
	if (request) {
		request->waiters--;
		request_release(request);
	}
}

static void drop(struct timeline *timeline, struct open_wait *open)
{
	DL_DELETE(timeline->waits, open);
	timeline->wait_count--;
	let_go(open->request);
	for (unsigned int i = 0; i < open->also_count; i++)
		let_go(open->also[i]);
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

uint64_t waits_begin_ns(const struct timeline *timeline, const struct event *end)
{
	const struct open_wait *open = find(timeline, end);

	return open ? open->wait.begin_ns : NO_TIME;
}

static struct wait wait_of(struct timeline *timeline, const struct engine *engine,
			   const struct event *event, uint64_t begin_ns)
{
	return (struct wait){
		.process = processes_get(timeline->processes, event),
		.engine = engine,
		.tid = event_get(event, FIELD(TID)),
		.ctx = event_get(event, FIELD(CTX)),
		.seqno = event_get(event, FIELD(SEQNO)),
		.via = event_get(event, FIELD(VIA)) ?: I915_TRACE_VIA_GEM,
		.call = event_get(event, FIELD(CALL)),
		.outcome = event_get(event, FIELD(OUTCOME)),
		.begin_ns = begin_ns,
		.running_ns = NO_TIME,
		.own_earlier_ns = NO_TIME,
		.others_ns = NO_TIME,
		.dependencies_ns = NO_TIME,
		.waking_ns = NO_TIME,
	};
}

void waits_begin(struct timeline *timeline, struct request *request, const struct engine *engine,
		 const struct event *event)
{
	struct open_wait *open = find(timeline, event);

	if (event_get(event, FIELD(ALSO))) {
		if (open && request && open->also_count < ALSO_MAX) {
			open->also[open->also_count++] = request;
			request->waiters++;
		}
		return;
	}

	if (request)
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
	open->id = event->id;
	open->wait = wait_of(timeline, engine, event, event->time_ns);
	DL_APPEND(timeline->waits, open);
	timeline->wait_count++;
}

static void explain_and_tell(struct timeline *timeline, struct wait *wait,
			     const struct request *request, bool is_whole)
{
	if (request)
		critical_path_explain(timeline, wait, request, is_whole);
	timeline->observer.wait(timeline->observer.context, wait);
}

static void tell_oldest_held(struct timeline *timeline)
{
	struct open_wait *held = timeline->held_waits;

	explain_and_tell(timeline, &held->wait, held->request, held->gaps == timeline->gaps);
	DL_DELETE(timeline->held_waits, held);
	timeline->held_count--;
	request_put(held->request);
	free(held);
}

static bool may_lead(const struct timeline *timeline, const struct open_wait *held)
{
	return timeline->now_ns - held->wait.end_ns < held->lead_max_ns;
}

static bool is_settled(const struct timeline *timeline, const struct open_wait *held)
{
	const struct wait *wait = &held->wait;

	return !may_lead(timeline, held) &&
	       counted_is_settled(timeline, wait->led_ns + wait->end_ns);
}

void waits_tell_settled(struct timeline *timeline)
{
	while (timeline->held_waits &&
	       (timeline->held_count > HELD_MAX || is_settled(timeline, timeline->held_waits)))
		tell_oldest_held(timeline);
}

void waits_tell_held(struct timeline *timeline)
{
	while (timeline->held_waits)
		tell_oldest_held(timeline);
}

/* Whether @request, which is completing, can have ended by @time_ns. Other signals may be late too. */
static bool may_have_ended(const struct timeline *timeline, const struct request *request,
			   uint64_t time_ns)
{
	uint64_t came_ns = request->first_handover_ns != NO_TIME ? request->first_handover_ns :
								   request->submit_ns;
	uint64_t freed_ns = engine_is_virtual(request->engine->id) ? 0 :
								     request->engine->completed_ns;

	return (came_ns == NO_TIME || came_ns <= time_ns) &&
	       MAX(freed_ns, dependencies_met_ns(timeline, request)) <=
		       time_ns + SIGNAL_RACE_MAX_NS;
}

void waits_note_completion(struct timeline *timeline, struct request *request)
{
	struct open_wait *held = timeline->held_waits;

	for (unsigned int i = 0; i < MIN(timeline->held_count, LEADS_SEARCHED_MAX); i++) {
		held = held->prev;
		if (timeline->now_ns - held->wait.end_ns > USER_FENCE_LEAD_MAX_NS)
			return;
		if (!may_lead(timeline, held) || held->wait.process != request->process ||
		    !may_have_ended(timeline, request, held->wait.end_ns))
			continue;
		request_put(held->request);
		held->request = request_hold(request);
		held->wait.led_ns = timeline->now_ns - held->wait.end_ns;
		held->lead_max_ns = 0;
	}
}

/* @request, which completed within the wait, gives way only to one that completes nearer to its end. */
static uint64_t lead_max_ns(const struct wait *wait, const struct request *request)
{
	uint64_t since_ns = request ? excess(wait->end_ns, request->complete_ns) : NO_TIME;

	if (wait->via != I915_TRACE_VIA_USER_FENCE || wait->outcome != I915_TRACE_SIGNALLED ||
	    !wait->process || wait->began_earlier || since_ns <= SIGNAL_RACE_MAX_NS)
		return 0;
	return MIN(since_ns, USER_FENCE_LEAD_MAX_NS);
}

/* The flip's wait is told with its frame, as the drawer's. A worker does it, or a commit that blocks. */
static bool is_flips(const struct wait *wait, const struct request *request)
{
	return request && request->committer && wait->process &&
	       (text_after(wait->process->name, "kworker/") ||
		(wait->process == request->committer && wait->call == I915_TRACE_CALL_IOCTL));
}

static void tell(struct timeline *timeline, struct wait *wait, struct request *request,
		 bool is_whole)
{
	struct open_wait *held;
	uint64_t lead_ns;

	if (!timeline->observer.wait || is_flips(wait, request))
		return;
	wait->end_ns = timeline->now_ns;
	lead_ns = lead_max_ns(wait, request);
	if (!lead_ns && !timeline->held_waits && counted_is_settled(timeline, wait->end_ns)) {
		explain_and_tell(timeline, wait, request, is_whole);
		return;
	}

	held = xalloc(sizeof(*held));
	*held = (struct open_wait){ *wait, request, .gaps = is_whole ? timeline->gaps : NO_TIME,
				    .lead_max_ns = lead_ns };
	request_hold(request);
	DL_APPEND(timeline->held_waits, held);
	timeline->held_count++;
	waits_tell_settled(timeline);
}

/* A wait for several fences that is not over is held up by one that has not signalled. */
static void tell_unsignalled(struct timeline *timeline, struct open_wait *open, bool is_whole)
{
	struct request *request = open->request;

	for (unsigned int i = 0; i < open->also_count && (!request || is_complete(request)); i++)
		request = open->also[i];
	if (request && is_complete(request) &&
	    timeline->now_ns - request->complete_ns > SIGNAL_RACE_MAX_NS) {
		open->wait.outlasts_known_fences = true;
		open->wait.ctx = open->wait.seqno = 0;
		request = NULL;
	}
	tell(timeline, &open->wait, request, is_whole);
}

/* A sync object's wait may be for several fences, so its end can name another than its begin. */
bool waits_end(struct timeline *timeline, struct request *request, const struct event *event)
{
	struct open_wait *open = find(timeline, event);
	bool is_same, is_its_end;

	if (!open)
		return false;
	is_same = open->wait.seqno == event_get(event, FIELD(SEQNO)) &&
		  open->wait.ctx == event_get(event, FIELD(CTX));
	open->wait.outcome = event_get(event, FIELD(OUTCOME));
	if (event->id == I915_TRACE_FENCE_WAIT) {
		open->wait.ctx = event_get(event, FIELD(CTX));
		open->wait.seqno = event_get(event, FIELD(SEQNO));
	}
	is_its_end = event->id == I915_TRACE_FENCE_WAIT ?
			     open->id == event->id &&
				     open->wait.call == event_get(event, FIELD(CALL)) :
			     is_same;
	if (is_its_end && event->id == I915_TRACE_FENCE_WAIT &&
	    open->wait.outcome != I915_TRACE_SIGNALLED)
		tell_unsignalled(timeline, open, open->gaps == timeline->gaps);
	else if (is_its_end)
		tell(timeline, &open->wait, is_same ? open->request : request,
		     open->gaps == timeline->gaps);
	drop(timeline, open);
	return true;
}

void waits_end_alone(struct timeline *timeline, struct request *request,
		     const struct engine *engine, const struct event *event)
{
	uint64_t asleep_ns = MIN(event_get(event, FIELD(ASLEEP_NS)), event->time_ns);
	struct wait wait = wait_of(timeline, engine, event, event->time_ns - asleep_ns);

	if (!asleep_ns) {
		/* A poll whose start is unknown cannot have been a wait for this request before its submit. */
		wait.began_earlier = true;
		wait.begin_ns = request && request->submit_ns != NO_TIME ? request->submit_ns :
									   timeline->waits_since_ns;
		request = NULL;
	} else if (request && request->submit_ns != NO_TIME && wait.via != I915_TRACE_VIA_SYNCOBJ) {
		/* An event loop may have been idle long before it was given the descriptor. */
		wait.begin_ns = MAX(wait.begin_ns, request->submit_ns);
	}
	if (wait.begin_ns < event->time_ns &&
	    (event->id == I915_TRACE_FENCE_WAIT || (timeline->captured & EVENT_BIT(WAIT_BEGIN))))
		tell(timeline, &wait, request, true);
}

void waits_finish(struct timeline *timeline)
{
	while (timeline->waits) {
		struct open_wait *open = timeline->waits;
		uint64_t end = open->id == I915_TRACE_FENCE_WAIT ? EVENT_BIT(FENCE_WAIT) :
								   EVENT_BIT(WAIT_END);
		/* If its end may have been lost, it says nothing. */
		bool is_open = open->gaps == timeline->gaps && (timeline->captured & end);

		open->wait.unfinished = true;
		if (is_open && open->id == I915_TRACE_FENCE_WAIT)
			tell_unsignalled(timeline, open, true);
		else if (is_open && !(open->request && open->request->is_finished))
			tell(timeline, &open->wait, open->request, true);
		drop(timeline, open);
	}
}
