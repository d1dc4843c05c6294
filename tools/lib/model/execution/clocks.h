/* SPDX-License-Identifier: MIT */
/*
 * Each context's run-time counter, and what it read around each of the context's requests.
 *
 * The GPU saves the counter only as it switches the context out. So a sample is a lower bound
 * on the time that the context has run, and is exact if the context was off its engine.
 */
#ifndef MODEL_EXECUTION_CLOCKS_H
#define MODEL_EXECUTION_CLOCKS_H

#include "model/timeline_state.h"

/* One request's stay on one engine. Its readings are on its clock's scale. */
struct stay {
	struct request *request;
	struct engine *engine;
	struct clock *clock;
	uint64_t since_ns; /* its hand-over */
	uint64_t end_ns; /* NO_TIME until it has ended */

	uint64_t before_ns; /* the reading at its hand-over */
	uint64_t low_ns; /* the reading at its end; NO_TIME until there is one */
	uint64_t high_ns; /* the next reading that differed, which covers all of it; or NO_TIME */
	uint64_t final_ns; /* the reading once the context was idle and saved; or NO_TIME */
	unsigned int stays_to_final; /* those that @final_ns covers, from this one on */
	bool found_idle; /* the context had been saved, and had nothing else to run */
	bool has_successor; /* the context was given more before it was saved */
	bool is_unconfirmed; /* @final_ns is only the latest reading, of a context that is still pinned */
	bool is_doubtful; /* the readings around it cannot be compared */

	struct stay *prev, *next; /* of its clock */
	struct stay *next_ended;
};

struct reading {
	uint64_t time_ns;
	uint64_t reading_ns;
};

struct clock {
	uint64_t key; /* the device and the ctx */
	uint32_t ticks;
	uint32_t khz;
	uint32_t first_seqno; /* that we saw handed over, if @has_handover */
	bool has_handover;
	bool is_doubtful; /* until the context is next found idle */
	uint64_t total_ticks;
	uint64_t reading_ns; /* @total_ticks as a time */
	uint64_t sampled_ns;
	uint32_t sampled_seqno;
	struct reading idle; /* when it was last found so */

	struct stay *stays; /* that have not been given their time, oldest first */
	struct stay *first_open; /* the first of those that has not ended */
	struct stay *first_unbounded; /* the first that has no @high_ns and no @final_ns */

	/* The rest is for counted.c. */
	uint64_t given_ns; /* the reading that the time given so far amounts to, or NO_TIME */
	uint64_t given_until_ns;
	struct reading began; /* at the first stay of those that have followed with no break */
	struct clock *prev, *next; /* of the engine that its first stay is on */
	UT_hash_handle hh;
};

void clocks_sample(struct timeline *timeline, const struct event *event);
/* NULL if the context has not been sampled. */
struct clock *clocks_find(const struct timeline *timeline, const struct request *request);
/* Every stay must have been removed. */
void clocks_free(struct timeline *timeline);

struct stay *clock_begin_stay(struct clock *clock, struct request *request, uint64_t now_ns);
/* Ends the first open stay. */
void clock_end_stay(struct clock *clock, uint64_t now_ns);
/* Whether no later sample can tell more of @stay, which has ended. */
bool stay_is_settled(const struct stay *stay);
/* Takes the latest reading as the last word on the first stay, which has ended. */
void clock_settle(struct clock *clock);
void clock_remove_first_stay(struct clock *clock);

/* The time in which the counter wraps. */
uint64_t clock_period_ns(const struct clock *clock);

#endif
