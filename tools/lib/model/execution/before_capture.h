/* SPDX-License-Identifier: MIT */
#ifndef MODEL_EXECUTION_BEFORE_CAPTURE_H
#define MODEL_EXECUTION_BEFORE_CAPTURE_H

#include "model/execution/queue.h"

bool before_capture_may_run_on(const struct timeline *timeline, const struct engine *engine);
bool before_capture_has(const struct timeline *timeline, const struct request *request);
void before_capture_preempt(const struct timeline *timeline, struct request *request);
void before_capture_settle(struct timeline *timeline, struct engine *engine);
void before_capture_end(struct timeline *timeline, struct request *request);

#endif
