/* SPDX-License-Identifier: MIT */
/* What a report covers: a range of time, a filter, and the events that were captured. */
#ifndef ANALYSIS_SCOPE_H
#define ANALYSIS_SCOPE_H

#include "analysis/coverage.h"
#include "analysis/filter.h"

struct scope {
	const struct report_filter *filter;
	const struct lineage *lineage;
	uint64_t start_ns; /* of the capture; NO_TIME until it is known */
	uint64_t last_ns; /* of the capture, so far */
	uint64_t from_ns;
	uint64_t to_ns;
	uint64_t captured; /* the ids that were switched on or, failing a mask, seen */
	struct coverage coverage;
	bool firmware_schedules; /* and so preempts with no event */
	bool is_xes; /* a recording that says so */

	/* After scope_finish(). */
	uint64_t duration_ns; /* of what the filter passes */
	uint64_t execution_ns; /* the part of that in which execution could be seen */
};

void scope_begin(struct scope *scope, uint64_t time_ns);
void scope_finish(struct scope *scope);

static inline bool scope_has(const struct scope *scope, uint64_t events)
{
	return (scope->captured & events) == events;
}

/* Some waits seen are a lower bound. But none seen is unknown, unless every kind was captured. */
static inline bool scope_counts_waits(const struct scope *scope, uint64_t count)
{
	return count || scope_has(scope, WAIT_EVENTS | EVENT_BIT(FENCE_WAIT));
}

static inline bool scope_passes(const struct scope *scope, const struct engine *engine,
				const struct process *process)
{
	return report_filter_passes_engine(scope->filter, engine->id) &&
	       report_filter_passes_process(scope->filter, process);
}

/* A recording has a few events from before its start, and only --from leaves those out. */
static inline bool scope_passes_time(const struct scope *scope, uint64_t time_ns)
{
	return (time_ns >= scope->from_ns || !scope->filter->from_ns) && time_ns <= scope->to_ns;
}

static inline bool scope_overlaps(const struct scope *scope, uint64_t begin_ns, uint64_t end_ns)
{
	return end_ns >= scope->from_ns && begin_ns <= scope->to_ns;
}

#endif
