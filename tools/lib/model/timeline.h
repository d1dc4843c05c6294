/* SPDX-License-Identifier: MIT */
/*
 * The model of requests: events in time order go in, and slices of execution,
 * finished requests and explained waits come out. Documentation/report.md has
 * the rules.
 */
#ifndef MODEL_TIMELINE_H
#define MODEL_TIMELINE_H

#include "model/request.h"

struct timeline;

struct timeline *timeline_new(struct processes *processes,
			      const struct timeline_observer *observer);
void timeline_free(struct timeline *timeline);

/*
 * @captured has the ids that the capture is known to hold for the event's device.
 * Returns 1, or 0 for a fence that is not a request we know, or an error.
 */
int timeline_add(struct timeline *timeline, const struct event *event, uint64_t captured);

/* Gives the observer the open requests and waits, which lasted at least until @end_ns. */
void timeline_finish(struct timeline *timeline, uint64_t end_ns);
/* After timeline_finish(), gives each engine the basis that the @captured events allow. */
void timeline_set_bases(struct timeline *timeline, uint64_t captured);

/* Adds the engine if it is new. NULL if there are too many. */
struct engine *timeline_engine(struct timeline *timeline, uint32_t device, uint32_t id);
/* NULL if there is no engine with that index. */
const struct engine *timeline_engine_at(const struct timeline *timeline, unsigned int index);
/* The requests in flight, oldest first. Start with NULL. */
const struct request *timeline_next_request(const struct timeline *timeline,
					    const struct request *previous);
struct timeline_omissions timeline_omissions(const struct timeline *timeline);

#endif
