/* SPDX-License-Identifier: MIT */
/* Shared by timeline.c (requests), execution.c (engines) and waits.c. */
#ifndef ANALYSIS_TIMELINE_PRIVATE_H
#define ANALYSIS_TIMELINE_PRIVATE_H

#include "analysis/timeline.h"

/* A fence context. Its live requests are in the order of their seqnos. */
struct context {
	uint64_t key; /* the ctx */
	uint32_t serial;
	uint32_t device;
	uint32_t ring; /* in 2017 one ctx could be on several; otherwise 0 */
	bool has_submits;
	bool gave_delays;
	struct request *requests;
	struct context *same_key;
	UT_hash_handle hh;
};

struct timeline {
	struct processes *processes;
	struct timeline_observer observer;
	uint64_t first_ns;
	uint64_t now_ns;
	uint64_t gaps;
	uint64_t switched_on; /* by the last mask */
	uint64_t captured;

	struct engine *engines[ENGINES_MAX];
	unsigned int engine_count;
	struct context *contexts;
	uint32_t context_serial;
	struct request *requests;
	uint64_t request_serial;
	struct open_wait *waits;
	unsigned int wait_count;
};

static inline bool seqno_before(uint32_t a, uint32_t b)
{
	return (int32_t)(a - b) < 0;
}

static inline bool is_complete(const struct request *request)
{
	return request->complete_ns != NO_TIME;
}

/* timeline.c */
void request_release(struct request *request);

/* execution.c */
void execution_enter(struct timeline *timeline, struct request *request, uint64_t port);
void execution_preempt(struct timeline *timeline, struct request *request);
void execution_complete(struct timeline *timeline, struct request *request);
void execution_out(struct timeline *timeline, struct request *request, bool completed);
void execution_hung(struct timeline *timeline, struct request *request);
void execution_of_unseen(struct timeline *timeline, struct engine *engine);
void execution_forget(struct request *request);
void execution_stop(struct timeline *timeline, struct engine *engine);
bool execution_current(const struct timeline *timeline, const struct engine *engine,
		       struct slice *slice);
struct request *execution_find_global(const struct engine *engine, uint64_t global);

/* waits.c */
void waits_begin(struct timeline *timeline, struct request *request, const struct event *event);
void waits_end(struct timeline *timeline, const struct event *event);
void waits_see_slice(struct timeline *timeline, const struct slice *slice);
void waits_finish(struct timeline *timeline);

#endif
