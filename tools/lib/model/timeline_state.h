/* SPDX-License-Identifier: MIT */
/* The timeline's own state, which the files of the model share. */
#ifndef MODEL_TIMELINE_STATE_H
#define MODEL_TIMELINE_STATE_H

#include <stdlib.h>

#include "model/request.h"

/* These may name a request that has finished. */
#define LATE_NAMING_EVENTS (EVENT_BIT(FENCE_WAIT) | EVENT_BIT(ACCESS) | EVENT_BIT(COMMIT))

/* A fence context. Its live requests are in the order of their seqnos. */
struct context {
	uint64_t key; /* the ctx */
	uint32_t serial;
	uint32_t device;
	uint32_t queue_id; /* as in an event */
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

struct timeline;

/* One way of knowing what an engine runs. Each has a file in execution/. */
struct execution {
	struct request *(*running)(const struct engine *engine);
	void (*enter)(struct timeline *timeline, struct request *request, bool overtakes);
	void (*complete)(struct timeline *timeline, struct request *request);
	/* Takes a slice that the engine's queue has found for @request. */
	void (*give)(struct timeline *timeline, const struct slice *slice, struct request *request);
};

struct timeline {
	struct processes *processes;
	struct timeline_observer observer;
	void (*on_slice)(struct timeline *timeline, const struct slice *slice);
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
	struct request *finished; /* the most recent, oldest first, which waits may still name */
	unsigned int finished_count;
	struct link *chain; /* room for one wait's */
	struct open_wait *waits;
	unsigned int wait_count;
	struct open_wait
		*held_waits; /* which have ended, and will be explained once execution is settled */
	unsigned int held_count;
	struct display *display; /* NULL until it has an event */
	struct long_running *long_running;
	struct clock *clocks;
	unsigned int busy_clocks; /* when the idle ones were last dropped */
	struct stay *ended, *last_ended; /* that have yet to be given their time, in order */
	unsigned int ended_count;
};

static inline bool seqno_before(uint32_t a, uint32_t b)
{
	return (int32_t)(a - b) < 0;
}

static inline bool is_complete(const struct request *request)
{
	return request->complete_ns != NO_TIME;
}

/* A finished request is freed once nothing waits for it or refers to it. */
static inline void request_release(struct request *request)
{
	if (request->is_finished && !request->waiters && !request->references)
		free(request);
}

/* Both take NULL. */
static inline struct request *request_hold(struct request *request)
{
	if (request)
		request->references++;
	return request;
}

static inline void request_put(struct request *request)
{
	if (request) {
		request->references--;
		request_release(request);
	}
}

/* Whether a request was made before the capture began, as far as its context can tell. */
static inline bool precedes_capture(const struct context *context, uint32_t seqno)
{
	return !context || !context->has_arrivals || seqno_before(seqno, context->first_arrival);
}

#endif
