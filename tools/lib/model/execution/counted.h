/* SPDX-License-Identifier: MIT */
/* What the timeline asks of execution by the contexts' counters, beyond struct execution. */
#ifndef MODEL_EXECUTION_COUNTED_H
#define MODEL_EXECUTION_COUNTED_H

#include "model/execution/clocks.h"
#include "model/execution/free_time.h"

extern const struct execution counted_execution;

/*
 * Gives the oldest ended stay its time, if the samples allow that by now or if @is_forced.
 * Returns false if it did not. Sets *@context if that may now have requests to finish.
 */
bool counted_give_next(struct timeline *timeline, bool is_forced, struct context **context);
/* Whether every request that had ended by @time_ns has been given its time. */
bool counted_is_settled(const struct timeline *timeline, uint64_t time_ns);

void counted_hung(struct timeline *timeline, struct request *request);
/* For a request that is no longer followed. */
void counted_forget(struct timeline *timeline, const struct request *request);
/* Needs every ended stay to have been given its time. */
void counted_stop(struct timeline *timeline);

/* As free_time_next(), for time that will go to a request that is still on @engine. */
bool counted_next_ongoing(const struct timeline *timeline, const struct engine *engine,
			  struct interval *within, struct slice *slice);
/* For @request on a class of engines: the time that will go to its context's first stay, if it has one. */
bool counted_ongoing_in_class(const struct timeline *timeline, const struct request *request,
			      struct slice *slice);

#endif
