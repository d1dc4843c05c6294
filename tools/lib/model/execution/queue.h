/* SPDX-License-Identifier: MIT */
/*
 * Who has an engine. Each hand-over or "in" takes a slot at the back of the engine's
 * queue. Time is given out afterwards, when an event shows how it must have been spent.
 */
#ifndef MODEL_EXECUTION_QUEUE_H
#define MODEL_EXECUTION_QUEUE_H

#include "model/timeline_state.h"

#define SHARERS_MAX 256

struct slot {
	struct request *request;
	struct slot *prev, *next;
};

/* Requests that ran one after another, with nothing to show where one ended. */
struct sharers {
	struct request *requests[SHARERS_MAX];
	unsigned int count;
};

static inline void share_with(struct sharers *sharers, struct request *request)
{
	if (sharers->count < SHARERS_MAX)
		sharers->requests[sharers->count++] = request;
}

void queue_add(struct timeline *timeline, struct request *request, bool overtakes);
void queue_remove(struct engine *engine, struct slot *slot);
struct slot *queue_find(const struct engine *engine, const struct request *request);
/* These two take a request's slots away. Only the first gives it the time until now. */
void queue_preempt(struct timeline *timeline, struct request *request);
void queue_forget(struct request *request);

uint64_t queue_unaccounted_since(const struct timeline *timeline, const struct engine *engine);
void queue_give_out(struct timeline *timeline, struct engine *engine,
		    const struct sharers *sharers);
void queue_give_to_running(struct timeline *timeline, struct engine *engine);
void queue_give_whole(struct timeline *timeline, const struct slice *slice,
		      struct request *request);
void queue_give_slice(struct timeline *timeline, const struct slice *slice,
		      struct request *request);

#endif
