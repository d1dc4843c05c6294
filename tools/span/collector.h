/* SPDX-License-Identifier: MIT */
/* The thread that prints batches as they finish, in the order of their submission. */
#ifndef SPAN_COLLECTOR_H
#define SPAN_COLLECTOR_H

#include "batch.h"

/* Opens the outputs. Only the first call has any effect. */
void collector_open(void);
/* True in a child of fork(), and once the program has begun to exit. */
bool collector_is_absent(void);

void collector_add(struct i915_span_batch *batch);
void collector_count_dropped(void);

#endif
