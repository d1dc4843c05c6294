/* SPDX-License-Identifier: MIT */
/* The edges of the graph of fences, and the finished requests that a wait's chain may still pass through. */
#ifndef MODEL_DEPENDENCIES_H
#define MODEL_DEPENDENCIES_H

#include "model/timeline_state.h"

#define FINISHED_MAX 32768

void dependencies_add(struct timeline *timeline, struct request *request,
		      struct dependency dependency);
/* A request runs after the previous one of its context, and so also waits for whatever that still does. */
void dependencies_inherit(struct timeline *timeline, struct request *request);

/* When its last dependency on another engine completed: 0 if it has none, NO_TIME if one is open. */
uint64_t dependencies_met_ns(const struct timeline *timeline, const struct request *request);

/* For a request that has just left its context's list. */
void dependencies_keep_finished(struct timeline *timeline, struct request *request);
struct request *dependencies_find_finished(const struct timeline *timeline,
					   const struct event *event);
void dependencies_free(struct timeline *timeline);

#endif
