/* SPDX-License-Identifier: MIT */
/* Where each wait's time went. */
#ifndef MODEL_WAITS_H
#define MODEL_WAITS_H

#include "model/timeline_state.h"

void waits_begin(struct timeline *timeline, struct request *request, const struct event *event);
/* Returns false if no wait was open. */
bool waits_end(struct timeline *timeline, const struct event *event);
void waits_end_earlier(struct timeline *timeline, const struct engine *engine,
		       const struct event *event);
void waits_see_slice(struct timeline *timeline, const struct slice *slice);
void waits_finish(struct timeline *timeline);

#endif
