// SPDX-License-Identifier: MIT
#include "model/execution/clocks.h"

/* Idle clocks are kept, up to this many, because a late save may still show on them. */
#define IDLE_CLOCKS_MAX 4096
/* For the two clocks' rates, and for an event's time stamp that comes late. */
#define SLACK_PARTS 50
#define SLACK_NS    (2 * NS_PER_MS)
/* A sample and the event that it goes with are no further apart than this. */
#define SAME_PROBE_NS (100 * NS_PER_US)

static uint64_t key_of(uint32_t device, uint32_t ctx)
{
	return (uint64_t)device << 32 | ctx;
}

struct clock *clocks_find(const struct timeline *timeline, const struct request *request)
{
	return hash_find(timeline->clocks, key_of(request->engine->device, request->ctx));
}

void clocks_free(struct timeline *timeline)
{
	hash_free(timeline->clocks, free);
}

static void drop_idle_clocks(struct timeline *timeline)
{
	struct clock *clock, *next;

	HASH_ITER(hh, timeline->clocks, clock, next) {
		if (!clock->stays) {
			hash_remove(timeline->clocks, clock);
			free(clock);
		}
	}
	timeline->busy_clocks = HASH_COUNT(timeline->clocks);
}

static uint64_t ticks_ns(const struct clock *clock, uint64_t ticks)
{
	return ticks / clock->khz * NS_PER_MS + ticks % clock->khz * NS_PER_MS / clock->khz;
}

uint64_t clock_period_ns(const struct clock *clock)
{
	return ticks_ns(clock, 1ull << 32);
}

/* A doubt that comes later than its own readings does not touch a stay. */
static void doubt(struct clock *clock)
{
	if (clock->is_doubtful)
		return;
	clock->is_doubtful = true;
	for (struct stay *stay = clock->first_unbounded; stay; stay = stay->next)
		stay->is_doubtful = true;
}

/* The context is idle and saved, so the stays that the latest reading first covered all end by it. */
static void close_stays(struct clock *clock)
{
	unsigned int count = 0;

	for (struct stay *stay = clock->stays->prev; stay->final_ns == NO_TIME; stay = stay->prev) {
		stay->final_ns = clock->reading_ns;
		stay->stays_to_final = ++count;
		if (stay == clock->stays || stay->prev->high_ns != NO_TIME)
			break;
	}
	clock->first_unbounded = NULL;
}

/* A reset puts an older value back, which looks like a step of nearly a whole period. */
static bool advance(struct clock *clock, uint32_t ticks, uint64_t now_ns)
{
	uint64_t total_ticks = clock->total_ticks + (uint32_t)(ticks - clock->ticks);
	uint64_t reading_ns = ticks_ns(clock, total_ticks),
		 passed_ns = now_ns - clock->idle.time_ns;

	clock->ticks = ticks;
	if (reading_ns - clock->idle.reading_ns > passed_ns + passed_ns / SLACK_PARTS + SLACK_NS) {
		doubt(clock);
		return false;
	}
	clock->total_ticks = total_ticks;
	clock->reading_ns = reading_ns;
	return true;
}

static void bound_stays(struct clock *clock)
{
	struct stay *stay = clock->first_unbounded;

	if (stay && !clock->first_open && clock->stays->prev->low_ns != NO_TIME) {
		close_stays(clock);
		return;
	}
	for (; stay && stay->low_ns != NO_TIME; stay = stay->next)
		stay->high_ns = clock->reading_ns;
	clock->first_unbounded = stay;
}

void clocks_sample(struct timeline *timeline, const struct event *event)
{
	uint32_t ticks = event_get(event, FIELD(TICKS)), khz = event_get(event, FIELD(KHZ));
	uint64_t key = key_of(event->device, event_get(event, FIELD(CTX)));
	struct clock *clock = hash_find(timeline->clocks, key);
	struct stay *stay;

	if (!khz)
		return;
	if (!clock) {
		if (HASH_COUNT(timeline->clocks) > IDLE_CLOCKS_MAX + 2 * timeline->busy_clocks)
			drop_idle_clocks(timeline);
		clock = xalloc(sizeof(*clock));
		*clock = (struct clock){ key, ticks, khz, .idle.time_ns = event->time_ns,
					 .given_ns = NO_TIME };
		hash_add(timeline->clocks, clock);
	}
	clock->sampled_ns = event->time_ns;
	clock->sampled_seqno = event_get(event, FIELD(SEQNO));

	/* The context still had a request from before the capture when we took it to be idle. */
	if (clock->has_handover && clock->sampled_seqno && !clock->idle.reading_ns &&
	    seqno_before(clock->sampled_seqno, clock->first_seqno))
		doubt(clock);
	if (ticks != clock->ticks && advance(clock, ticks, event->time_ns))
		bound_stays(clock);

	/* A capture may have no sample at a completion, and then the next one stands in. */
	stay = clock->stays == clock->first_open ? NULL : (clock->first_open ?: clock->stays)->prev;
	for (; stay && stay->low_ns == NO_TIME; stay = stay == clock->stays ? NULL : stay->prev)
		stay->low_ns = clock->reading_ns;
}

/* A request's work is saved after its hand-over. If nothing has been, the context is still on its engine. */
static bool is_idle_and_saved(const struct clock *clock)
{
	return !clock->stays ||
	       (!clock->first_open && clock->stays->prev->before_ns != clock->reading_ns);
}

struct stay *clock_begin_stay(struct clock *clock, struct request *request, uint64_t now_ns)
{
	struct stay *stay = xalloc(sizeof(*stay));

	*stay = (struct stay){ request,
			       request->engine,
			       clock,
			       now_ns,
			       .end_ns = NO_TIME,
			       .before_ns = clock->reading_ns,
			       .low_ns = NO_TIME,
			       .high_ns = NO_TIME,
			       .final_ns = NO_TIME,
			       .found_idle = is_idle_and_saved(clock) ||
					     (!clock->first_open && clock->is_doubtful) };
	if (stay->found_idle) {
		if (clock->stays)
			close_stays(clock);
		clock->idle.time_ns = now_ns;
		clock->idle.reading_ns = clock->reading_ns;
		/* Its own sample may have been lost. */
		clock->is_doubtful = clock->sampled_seqno != request->seqno;
	} else {
		clock->stays->prev->has_successor = true;
	}
	stay->is_doubtful = clock->is_doubtful;

	if (!clock->has_handover)
		clock->first_seqno = request->seqno;
	clock->has_handover = true;
	clock->first_open = clock->first_open ?: stay;
	clock->first_unbounded = clock->first_unbounded ?: stay;
	DL_APPEND(clock->stays, stay);
	request->stays++;
	request->references++;
	return stay;
}

void clock_end_stay(struct clock *clock, uint64_t now_ns)
{
	struct stay *stay = clock->first_open;

	stay->end_ns = now_ns;
	if (clock->sampled_ns > stay->since_ns &&
	    !seqno_before(clock->sampled_seqno, stay->request->seqno) &&
	    now_ns - clock->sampled_ns < SAME_PROBE_NS)
		stay->low_ns = clock->reading_ns;
	clock->first_open = stay->next;
}

bool stay_is_settled(const struct stay *stay)
{
	return stay->high_ns != NO_TIME || stay->final_ns != NO_TIME || stay->is_doubtful;
}

void clock_settle(struct clock *clock)
{
	if (stay_is_settled(clock->stays) || !is_idle_and_saved(clock))
		return;
	close_stays(clock);
	clock->stays->prev->is_unconfirmed = clock->sampled_seqno;
}

void clock_remove_first_stay(struct clock *clock)
{
	struct stay *stay = clock->stays;

	if (clock->first_open == stay)
		clock->first_open = stay->next;
	if (clock->first_unbounded == stay)
		clock->first_unbounded = stay->next;
	DL_DELETE(clock->stays, stay);
	stay->request->stays--;
	stay->request->references--;
	request_release(stay->request);
	free(stay);
}
