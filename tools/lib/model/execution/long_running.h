/* SPDX-License-Identifier: MIT */
/* The busy time of xe's long-running queues, whose jobs have no fences. */
#ifndef MODEL_EXECUTION_LONG_RUNNING_H
#define MODEL_EXECUTION_LONG_RUNNING_H

#include "model/timeline_state.h"

/* For the submit of such a job. */
void long_running_submit(struct timeline *timeline, struct engine *engine,
			 const struct event *event);
/* Returns false if the sample is of no such queue. */
bool long_running_sample(struct timeline *timeline, const struct event *event);
void long_running_free(struct timeline *timeline);

#endif
