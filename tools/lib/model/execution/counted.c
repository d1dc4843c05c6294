// SPDX-License-Identifier: MIT
/*
 * Execution as measured by the contexts' run-time counters.
 *
 * The counters say how long a request ran, and events say between which times. So each
 * request, in the order in which they end, takes that much of the engine's free time between
 * those times, the earliest first. That order always fits if any does.
 *
 * While a context has several requests, its counter only bounds where one of them ended. An
 * error there is made up on the next request, so the context's total is still the counter's.
 */
#include "model/execution/counted.h"

#include "model/dependencies.h"
#include "model/execution/methods.h"

/* Longer than the driver takes to unpin an idle context under the GuC. */
#define SETTLING_NS (100 * NS_PER_MS)
#define ENDED_MAX   8192
/* A request that outlasts this many others on its engine is given its time so far. */
#define STAYS_PER_ADVANCE 1024
#define RIVALS_MAX	  256
/* The driver's own requests are given time only if they hold work, such as clearing a buffer. */
#define DRIVERS_WORK_MIN_NS NS_PER_MS

/* Hand-over and signalling explain spare time of up to this part of a request's own. */
#define LATENCY_PARTS  4
#define UNSAVED_MIN_NS (10 * NS_PER_MS)

#define for_each_rival(clock, engine, count)                                           \
	for ((clock) = (engine)->clocks, (count) = 0; (clock) && (count) < RIVALS_MAX; \
	     (clock) = (clock)->next, (count)++)

/* A class of engines has room for any number of requests at once. */
static const struct free_time *free_time_of(const struct engine *engine)
{
	static const struct free_time all;

	return engine_is_virtual(engine->id) ? &all : &engine->free_time;
}

/* When @stay, the first of its clock, can have run. Before its dependencies were met it only polled. */
static struct interval window_of(const struct timeline *timeline, const struct stay *stay)
{
	uint64_t start_ns = MAX(stay->since_ns, stay->clock->given_until_ns);

	return (struct interval){ MAX(start_ns, dependencies_met_ns(timeline, stay->request)),
				  MIN(stay->end_ns, timeline->now_ns) };
}

/* The difference arose at some time after the context was last found idle. */
static void tell_uncounted(struct timeline *timeline, const struct stay *stay, uint64_t length_ns)
{
	struct interval within = { stay->clock->began.time_ns,
				   MIN(stay->end_ns, timeline->now_ns) };

	if (length_ns && timeline->observer.uncounted && !stay->request->is_drivers)
		timeline->observer.uncounted(timeline->observer.context, stay->engine,
					     stay->request, within, length_ns);
}

/* Gives @request all that is free of @within, and returns how much that is. */
static uint64_t give_free(struct timeline *timeline, struct slice slice, struct request *request,
			  struct interval within)
{
	struct engine *engine = timeline->engines[slice.engine->index];
	struct interval rest = within, found;
	uint64_t given_ns = 0;

	while (free_time_next(free_time_of(engine), &rest, &found)) {
		slice.start_ns = found.start_ns;
		slice.end_ns = found.end_ns;
		request->start_ns = MIN(request->start_ns, found.start_ns);
		given_ns += found.end_ns - found.start_ns;
		engine->given_ns = MAX(engine->given_ns, found.end_ns);
		timeline->on_slice(timeline, &slice);
		slice.slack_ns = 0;
	}
	if (!engine_is_virtual(engine->id))
		free_time_take(&engine->free_time, within);
	request->run_ns += given_ns;
	return given_ns;
}

static uint64_t give_to_stay(struct timeline *timeline, struct stay *stay, struct interval within,
			     uint64_t slack_ns)
{
	struct slice slice = { stay->engine, stay->request, .is_counted = true,
			       .slack_ns = slack_ns };
	uint64_t given_ns = give_free(timeline, slice, stay->request, within);

	if (given_ns) {
		stay->clock->given_until_ns = within.end_ns;
		stay->request->start_basis = BASIS_INFERRED;
	}
	if (stay->clock->given_ns == NO_TIME)
		tell_uncounted(timeline, stay, given_ns);
	else
		stay->clock->given_ns += given_ns;
	return given_ns;
}

/* Drops what the counter and the time given still differ by. */
static void reconcile(struct timeline *timeline, const struct stay *stay, uint64_t reading_ns)
{
	struct clock *clock = stay->clock;

	if (clock->given_ns != NO_TIME)
		tell_uncounted(timeline, stay,
			       excess(reading_ns, clock->given_ns) +
				       excess(clock->given_ns, reading_ns));
	clock->given_ns = reading_ns;
}

static void become_first(struct timeline *timeline, struct stay *stay)
{
	DL_APPEND(stay->engine->clocks, stay->clock);
	if (!stay->found_idle)
		return;
	reconcile(timeline, stay, stay->before_ns);
	stay->clock->began = (struct reading){ stay->since_ns, stay->before_ns };
}

static void remove_stay(struct timeline *timeline, struct clock *clock)
{
	DL_DELETE(clock->stays->engine->clocks, clock);
	clock_remove_first_stay(clock);
	if (clock->stays)
		become_first(timeline, clock->stays);
}

static bool is_rival(const struct stay *stay)
{
	return !stay->request->is_drivers && !stay->request->is_finished;
}

struct rivals {
	unsigned int count; /* of other contexts that could run in the window */
	bool has_newer;
};

static struct rivals rivals_of(const struct timeline *timeline, const struct stay *stay,
			       struct interval window)
{
	struct rivals rivals = { 0 };
	const struct clock *clock;
	unsigned int count;

	for_each_rival(clock, stay->engine, count) {
		uint64_t start_ns = window_of(timeline, clock->stays).start_ns;

		if (clock == stay->clock || !is_rival(clock->stays) || start_ns >= window.end_ns)
			continue;
		rivals.count++;
		rivals.has_newer |= clock->stays->since_ns > window.start_ns;
	}
	return rivals;
}

/*
 * For a stay that no reading separates from the next. If the counter shows a fair part of the
 * free time, the context was taking turns, and the counter is at most a turn behind. If not, the
 * context kept the engine.
 */
static uint64_t estimate(const struct stay *stay, uint64_t free_ns, unsigned int rivals)
{
	uint64_t given_ns = stay->clock->given_ns, high_ns = MIN(stay->high_ns, stay->final_ns);
	uint64_t shown_ns = stay->low_ns == NO_TIME ? 0 : excess(stay->low_ns, given_ns);

	if (given_ns == NO_TIME)
		return free_ns;
	/* They had all ended by the time that this one was seen to. */
	if (stay->final_ns != NO_TIME && stay->low_ns == stay->final_ns)
		return shown_ns / stay->stays_to_final;
	if (rivals && shown_ns >= free_ns / (2 * (rivals + 1)))
		return shown_ns;
	return MIN(free_ns, high_ns == NO_TIME ? NO_TIME : excess(high_ns, given_ns));
}

/* A context that keeps its engine for minutes is not saved in that time, and its counter wraps unseen. */
static void count_wraps(struct stay *stay, uint64_t free_ns)
{
	struct clock *clock = stay->clock;
	uint64_t period_ns = clock_period_ns(clock), room_ns = clock->given_ns + free_ns;

	if (clock->given_ns != NO_TIME && excess(room_ns, stay->final_ns) >= period_ns)
		stay->is_doubtful = true;
}

/* What a context's counter gained on a semaphore is neither execution nor a disagreement. */
static void drop_polling(struct stay *stay)
{
	struct clock *clock = stay->clock;
	uint64_t reading_ns = MIN(stay->final_ns, stay->low_ns);

	if (reading_ns == NO_TIME || reading_ns < clock->given_ns)
		return;
	stay->engine->blocked_ns += reading_ns - clock->given_ns;
	clock->given_ns = reading_ns;
}

/* An estimate for another context may have taken this one's place. It cannot have run for longer than it was there. */
static void give_unplaced(struct timeline *timeline, const struct stay *stay)
{
	struct clock *clock = stay->clock;
	uint64_t most_ns = clock->began.reading_ns + (stay->end_ns - clock->began.time_ns);
	uint64_t length_ns = excess(MIN(stay->final_ns, most_ns), clock->given_ns);

	if (!length_ns || stay->request->is_drivers)
		return;
	clock->given_ns += length_ns;
	stay->request->run_ns += length_ns;
	if (timeline->observer.unplaced)
		timeline->observer.unplaced(timeline->observer.context, stay->engine, stay->request,
					    stay->end_ns, length_ns);
}

static bool agrees(uint64_t given_ns, uint64_t counted_ns)
{
	return excess(given_ns, counted_ns) + excess(counted_ns, given_ns) <=
	       counted_ns / 100 + NS_PER_US;
}

/* An error that is small beside its stay does not make the request's run time a guess. */
static void judge_run(const struct stay *stay, bool is_alone)
{
	struct request *request = stay->request;
	bool is_measured = is_alone && stay->clock->given_ns != NO_TIME &&
			   agrees(excess(stay->clock->given_ns, stay->before_ns),
				  stay->final_ns - stay->before_ns);

	request->has_inferred_stay |= !is_measured;
	request->run_basis = request->has_inferred_stay ? BASIS_INFERRED : BASIS_MEASURED;
}

static bool was_seen_to_end(const struct stay *stay)
{
	return stay->request->complete_basis == BASIS_MEASURED;
}

/*
 * Those that were on the engine first had it first, and any of this time suits them. In a class,
 * time to spare means that its engines were all taken, and a request surely ran just before it ended.
 */
static uint64_t place(struct timeline *timeline, struct stay *stay, struct interval window,
		      uint64_t length_ns, struct rivals rivals)
{
	const struct free_time *free_time = free_time_of(stay->engine);
	uint64_t spare_ns = excess(free_time_in(free_time, window), length_ns);
	bool is_class = engine_is_virtual(stay->engine->id);
	bool is_loose = (is_class || rivals.count) && spare_ns > length_ns / LATENCY_PARTS;

	if (!stay->has_successor &&
	    (is_class ? is_loose && was_seen_to_end(stay) : rivals.count && !rivals.has_newer))
		window.start_ns = free_time_first(free_time, window, spare_ns).end_ns;
	return give_to_stay(timeline, stay, free_time_first(free_time, window, length_ns),
			    is_loose ? MIN(spare_ns, length_ns) : 0);
}

/* A counter that no sample has confirmed may have been saved at a preemption, and not since. */
static uint64_t unsaved_ns(const struct stay *stay, struct rivals rivals, uint64_t free_ns,
			   uint64_t given_ns)
{
	bool is_suspect = stay->is_unconfirmed && was_seen_to_end(stay) && !rivals.count &&
			  free_ns > 2 * given_ns + UNSAVED_MIN_NS;

	return is_suspect ? free_ns - given_ns : 0;
}

static void give_ended(struct timeline *timeline, struct stay *stay)
{
	const struct free_time *free_time = free_time_of(stay->engine);
	struct interval window = window_of(timeline, stay);
	struct rivals rivals = rivals_of(timeline, stay, window);
	uint64_t free_ns = free_time_in(free_time, window), length_ns, given_ns, doubt_ns = 0;
	bool is_last = !stay->has_successor, is_final = is_last && stay->final_ns != NO_TIME;
	uint64_t polled_ns = excess(dependencies_met_ns(timeline, stay->request), stay->since_ns);
	struct clock *clock = stay->clock;

	count_wraps(stay, free_ns);
	if (stay->is_doubtful && clock->given_ns != NO_TIME)
		tell_uncounted(timeline, stay, excess(clock->given_ns, clock->reading_ns));
	if (stay->is_doubtful)
		clock->given_ns = NO_TIME;
	length_ns = is_final && clock->given_ns != NO_TIME ?
			    excess(stay->final_ns, clock->given_ns) :
			    estimate(stay, free_ns, rivals.count);
	if (stay->request->is_drivers &&
	    (!is_final || stay->is_doubtful || length_ns < DRIVERS_WORK_MIN_NS)) {
		clock->given_ns = is_final ? stay->final_ns : clock->given_ns;
		return;
	}

	given_ns = place(timeline, stay, window, length_ns, rivals);

	if (is_final && !polled_ns)
		give_unplaced(timeline, stay);
	if (clock->given_ns != NO_TIME)
		doubt_ns = MIN(given_ns, polled_ns) + unsaved_ns(stay, rivals, free_ns, given_ns);
	tell_uncounted(timeline, stay, doubt_ns);
	judge_run(stay, is_final && stay->found_idle && agrees(given_ns + doubt_ns, given_ns));
	if (polled_ns && given_ns < length_ns)
		drop_polling(stay);
	if (is_last)
		reconcile(timeline, stay, is_final ? stay->final_ns : clock->reading_ns);
	/* Its counter is behind, or cannot be compared, so the next reading is a new start. */
	if (is_last && !is_final)
		clock->given_ns = NO_TIME;
	else if (stay->is_doubtful && stay->low_ns != stay->before_ns)
		clock->given_ns = stay->low_ns;
}

/* Of the stays that can have run by @time_ns, the one that has been there longest; or NULL. */
static struct stay *oldest_runnable(const struct timeline *timeline, const struct engine *engine,
				    uint64_t time_ns)
{
	struct stay *oldest = NULL;
	const struct clock *clock;
	unsigned int count;

	for_each_rival(clock, engine, count)
		if (is_rival(clock->stays) &&
		    window_of(timeline, clock->stays).start_ns < time_ns &&
		    (!oldest || clock->stays->since_ns < oldest->since_ns))
			oldest = clock->stays;
	return oldest;
}

/* Each stay takes what its counter has shown. The oldest takes the rest, since the engine was not idle. */
static void give_ongoing(struct timeline *timeline, struct engine *engine, uint64_t until_ns)
{
	const struct stay *oldest = oldest_runnable(timeline, engine, until_ns);

	for (int pass = 0; pass < 2; pass++) {
		for (struct clock *clock = engine->clocks; clock; clock = clock->next) {
			struct stay *stay = clock->stays;
			struct interval window = window_of(timeline, stay);
			uint64_t length_ns = excess(MIN(stay->low_ns, clock->reading_ns),
						    clock->given_ns);

			if (pass && stay->final_ns == NO_TIME &&
			    (stay == oldest || engine_is_virtual(engine->id)))
				length_ns = NO_TIME;
			window.end_ns = MIN(window.end_ns, until_ns);
			if (is_rival(stay) && length_ns)
				give_to_stay(timeline, stay,
					     free_time_first(free_time_of(engine), window,
							     length_ns),
					     0);
		}
	}
}

/* This is what bounds the free time that an engine keeps. */
static void advance(struct timeline *timeline, struct engine *engine, uint64_t time_ns)
{
	if (++engine->stays_given % STAYS_PER_ADVANCE || engine_is_virtual(engine->id))
		return;
	give_ongoing(timeline, engine, engine->advance_ns);
	free_time_raise_floor(&engine->free_time, engine->advance_ns);
	engine->advance_ns = time_ns;
}

bool counted_is_settled(const struct timeline *timeline, uint64_t time_ns)
{
	return !timeline->ended || timeline->ended->end_ns > time_ns;
}

bool counted_give_next(struct timeline *timeline, bool is_forced, struct context **context)
{
	struct stay *stay = timeline->ended;
	struct engine *engine;
	uint64_t end_ns;

	if (!stay || !(is_forced || stay_is_settled(stay) || timeline->ended_count > ENDED_MAX ||
		       timeline->now_ns - stay->end_ns > SETTLING_NS))
		return false;

	timeline->ended = stay->next_ended;
	timeline->ended_count--;
	*context = stay->request->is_finished ? NULL : stay->request->context;
	clock_settle(stay->clock);
	if (*context)
		give_ended(timeline, stay);
	else
		stay->clock->given_ns = NO_TIME;

	engine = stay->engine;
	end_ns = stay->end_ns;
	remove_stay(timeline, stay->clock);
	advance(timeline, engine, end_ns);
	return true;
}

/* A context runs its requests in order, so those before @request have ended too. */
static void end_stays(struct timeline *timeline, struct clock *clock, const struct request *request)
{
	for (struct stay *stay;
	     (stay = clock->first_open) &&
	     (stay->request->is_finished || !seqno_before(request->seqno, stay->request->seqno));) {
		clock_end_stay(clock, timeline->now_ns);
		*(timeline->ended ? &timeline->last_ended->next_ended : &timeline->ended) = stay;
		timeline->last_ended = stay;
		timeline->ended_count++;
	}
}

static struct request *running(const struct engine *engine)
{
	return inferred_execution.running(engine);
}

/* The order of hand-overs is still followed, for preemptions and for contexts that have no counter. */
static void enter(struct timeline *timeline, struct request *request, bool overtakes)
{
	struct clock *clock = clocks_find(timeline, request);
	bool has_moved = clock && clock->first_open && clock->first_open->engine != request->engine;

	if (!engine_is_virtual(request->engine->id))
		inferred_execution.enter(timeline, request, overtakes);
	request->first_handover_ns = MIN(request->first_handover_ns, timeline->now_ns);
	/* A load-balanced context has left one engine before it is handed to another. */
	if (has_moved)
		end_stays(timeline, clock, request);
	if (!clock || is_complete(request) || request->guilty || (request->stays && !has_moved))
		return;

	request->is_counted = request->engine->is_counted = true;
	if (clock_begin_stay(clock, request, timeline->now_ns) == clock->stays)
		become_first(timeline, clock->stays);
}

static void complete(struct timeline *timeline, struct request *request)
{
	struct clock *clock = clocks_find(timeline, request);

	inferred_execution.complete(timeline, request);
	if (clock)
		end_stays(timeline, clock, request);
}

/* A request that has no counter gets what is inferred for it, if that is free. */
static void give(struct timeline *timeline, const struct slice *slice, struct request *request)
{
	give_free(timeline, *slice, request, (struct interval){ slice->start_ns, slice->end_ns });
}

const struct execution counted_execution = { running, enter, complete, give };

/* A reset saves nothing, and the request would not yield. */
void counted_hung(struct timeline *timeline, struct request *request)
{
	struct clock *clock = clocks_find(timeline, request);

	if (!clock || !request->stays)
		return;
	clock->is_doubtful = true;
	for (struct stay *stay = clock->stays; stay; stay = stay->next)
		stay->is_doubtful = true;
	end_stays(timeline, clock, request);
}

void counted_forget(struct timeline *timeline, const struct request *request)
{
	struct clock *clock = request->stays ? clocks_find(timeline, request) : NULL;

	if (clock)
		end_stays(timeline, clock, request);
}

void counted_stop(struct timeline *timeline)
{
	for (unsigned int i = 0; i < timeline->engine_count; i++)
		give_ongoing(timeline, timeline->engines[i], timeline->now_ns);
	for (struct clock *clock = timeline->clocks; clock; clock = clock->hh.next) {
		if (clock->stays)
			reconcile(timeline, clock->stays, clock->reading_ns);
		while (clock->stays) {
			clock->given_ns = NO_TIME;
			remove_stay(timeline, clock);
		}
	}
	clocks_free(timeline);
}

bool counted_next_ongoing(const struct timeline *timeline, const struct engine *engine,
			  struct interval *within, struct slice *slice)
{
	for (struct interval found;
	     engine->clocks && free_time_next(free_time_of(engine), within, &found);) {
		const struct stay *stay = oldest_runnable(timeline, engine, found.end_ns);

		if (!stay)
			continue;
		*slice = (struct slice){ engine, stay->request,
					 MAX(found.start_ns, window_of(timeline, stay).start_ns),
					 found.end_ns, .is_counted = true };
		return true;
	}
	return false;
}

bool counted_ongoing_in_class(const struct timeline *timeline, const struct request *request,
			      struct slice *slice)
{
	const struct clock *clock = request->stays ? clocks_find(timeline, request) : NULL;
	struct interval window;

	if (!clock)
		return false;
	window = window_of(timeline, clock->stays);
	*slice = (struct slice){ request->engine, clock->stays->request, window.start_ns,
				 window.end_ns, .is_counted = true };
	return true;
}
