/* SPDX-License-Identifier: MIT */
/* What the timeline tells an engine, whichever way its execution is known. */
#ifndef MODEL_EXECUTION_EXECUTION_H
#define MODEL_EXECUTION_EXECUTION_H

#include "model/execution/before_capture.h"

/* Chooses the way of knowing that the @captured events allow. */
void execution_choose(struct engine *engine, uint64_t captured);

void execution_enter(struct timeline *timeline, struct request *request, const struct event *event);
void execution_preempt(struct timeline *timeline, struct request *request);
void execution_out(struct timeline *timeline, struct request *request, bool completed);
void execution_complete(struct timeline *timeline, struct request *request);
void execution_hung(struct timeline *timeline, struct request *request);
void execution_stop(struct timeline *timeline, struct engine *engine);

/* Returns false if nothing is running. */
bool execution_current(const struct timeline *timeline, const struct engine *engine,
		       struct slice *slice);

#endif
