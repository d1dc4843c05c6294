/* SPDX-License-Identifier: MIT */
/* Shared by timeline.c (requests), execution.c and earlier.c (engines), and waits.c. */
#ifndef MODEL_TIMELINE_STATE_H
#define MODEL_TIMELINE_STATE_H

#include "model/timeline.h"

/* A fence context. Its live requests are in the order of their seqnos. */
struct context {
	uint64_t key; /* the ctx */
	uint32_t serial;
	uint32_t device;
	uint32_t ring; /* in 2017 one ctx could be on several; otherwise 0 */
	bool has_arrivals; /* we have seen one of its requests submitted, ready or handed over */
	uint32_t first_arrival; /* its seqno */
	bool has_submits;
	uint32_t last_submit; /* its seqno, and how many gaps the capture had had by then */
	uint64_t last_submit_gaps;
	unsigned int delays_given;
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
	bool has_mask;
	bool has_begun;
	/* Since when execution, and waits, have been seen without a break; or NO_TIME. */
	uint64_t execution_since_ns;
	uint64_t waits_since_ns;
	struct timeline_omissions omissions;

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

/* Whether a request was made before the capture began, as far as its context can tell. */
static inline bool precedes_capture(const struct context *context, uint32_t seqno)
{
	return !context || !context->has_arrivals || seqno_before(seqno, context->first_arrival);
}

/* timeline.c */
void request_release(struct request *request);

/* execution.c */
void execution_enter(struct timeline *timeline, struct request *request, uint64_t port);
void execution_preempt(struct timeline *timeline, struct request *request);
void execution_complete(struct timeline *timeline, struct request *request);
void execution_out(struct timeline *timeline, struct request *request, bool completed);
void execution_hung(struct timeline *timeline, struct request *request);
void execution_forget(struct request *request);
void execution_stop(struct timeline *timeline, struct engine *engine);
bool execution_current(const struct timeline *timeline, const struct engine *engine,
		       struct slice *slice);
struct request *execution_find_global(const struct engine *engine, uint64_t global);

void execution_give(struct timeline *timeline, const struct slice *slice, struct request *request);

/* earlier.c: requests that were on an engine before the capture began */
bool earlier_may_run_on(const struct timeline *timeline, const struct engine *engine);
bool earlier_is(const struct timeline *timeline, const struct request *request);
void earlier_preempt(const struct timeline *timeline, struct request *request);
void earlier_settle(struct timeline *timeline, struct engine *engine);
void earlier_end(struct timeline *timeline, struct request *request);

/* waits.c */
void waits_begin(struct timeline *timeline, struct request *request, const struct event *event);
/* Returns false if no wait was open. */
bool waits_end(struct timeline *timeline, const struct event *event);
void waits_end_earlier(struct timeline *timeline, const struct engine *engine,
		       const struct event *event);
void waits_see_slice(struct timeline *timeline, const struct slice *slice);
void waits_finish(struct timeline *timeline);

#endif
