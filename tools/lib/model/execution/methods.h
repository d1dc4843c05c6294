/* SPDX-License-Identifier: MIT */
#ifndef MODEL_EXECUTION_METHODS_H
#define MODEL_EXECUTION_METHODS_H

#include "model/execution/queue.h"

extern const struct execution in_out_execution, inferred_execution;

void in_out_leave(struct timeline *timeline, struct request *request, bool completed);

#endif
