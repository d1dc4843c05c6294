/* SPDX-License-Identifier: MIT */
/* Pairs the begin and the end of each wait. */
#ifndef MODEL_WAITS_H
#define MODEL_WAITS_H

#include "model/timeline_state.h"

/* @request is NULL if the fence is not known, as for a sync object that has none yet. */
void waits_begin(struct timeline *timeline, struct request *request, const struct engine *engine,
		 const struct event *event);
/* @request, if it is known, is the one that ended the wait. Returns false if no wait was open. */
bool waits_end(struct timeline *timeline, struct request *request, const struct event *event);
/* For an end with no begin: that of a poll, or of a wait from before the capture. */
void waits_end_alone(struct timeline *timeline, struct request *request,
		     const struct engine *engine, const struct event *event);
/* Call whenever a request has been given its time, and as time passes while waits are held. */
void waits_tell_settled(struct timeline *timeline);
/* Tells the rest, once all requests have been given their time and no completion is to be awaited. */
void waits_tell_held(struct timeline *timeline);
/* @request is completing, and may be what a wait on a user fence has just returned for. */
void waits_note_completion(struct timeline *timeline, struct request *request);
/* Of the open wait that @end would end, or NO_TIME. */
uint64_t waits_begin_ns(const struct timeline *timeline, const struct event *end);
void waits_finish(struct timeline *timeline);

#endif
