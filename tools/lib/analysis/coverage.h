/* SPDX-License-Identifier: MIT */
/* Which events were switched on, and for how long, in a stretch of a capture that has masks. */
#ifndef ANALYSIS_COVERAGE_H
#define ANALYSIS_COVERAGE_H

#include "base/event.h"

/* Set the three times before the first mask, and zero the other members. */
struct coverage {
	uint64_t start_ns; /* of the capture */
	uint64_t from_ns;
	uint64_t to_ns;

	bool has_mask;
	uint64_t mask;
	uint64_t on_ns[EVENT_ID_LIMIT];
	uint64_t execution_ns; /* in which all of EXECUTION_EVENTS were on */
	uint64_t went_off;

	/* After coverage_finish(). */
	uint64_t captured;
	uint64_t partial; /* captured, but off for some of the stretch */

	uint64_t since_ns;
	uint64_t early; /* on for a while, as the capture began */
	uint64_t seen;
};

void coverage_set_mask(struct coverage *coverage, uint64_t time_ns, uint64_t mask);
void coverage_finish(struct coverage *coverage, uint64_t end_ns);

static inline void coverage_see(struct coverage *coverage, const struct event *event)
{
	if (event->time_ns >= coverage->from_ns && event->time_ns <= coverage->to_ns)
		coverage->seen |= I915_TRACE_BIT(event->id);
}

#endif
