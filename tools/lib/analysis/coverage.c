// SPDX-License-Identifier: MIT
#include "analysis/coverage.h"

#include "model/request.h"

/* A reader's first mask is the device's default, which gives way to its own choice within this. */
#define SETTLING_NS (2 * NS_PER_S)

static void advance(struct coverage *coverage, uint64_t time_ns, bool is_last)
{
	uint64_t start_ns = MAX(coverage->since_ns, coverage->from_ns),
		 end_ns = MIN(time_ns, coverage->to_ns);

	coverage->since_ns = time_ns;
	if (start_ns > end_ns || (start_ns == end_ns && !is_last))
		return;

	for_each_bit(id, coverage->mask)
		coverage->on_ns[id] += end_ns - start_ns;
	if ((coverage->mask & EXECUTION_EVENTS) == EXECUTION_EVENTS)
		coverage->execution_ns += end_ns - start_ns;
	if (is_last || time_ns - coverage->start_ns > SETTLING_NS)
		coverage->captured |= coverage->mask;
	else
		coverage->early |= coverage->mask;
}

void coverage_set_mask(struct coverage *coverage, uint64_t time_ns, uint64_t mask)
{
	if (coverage->has_mask && mask == coverage->mask)
		return;
	advance(coverage, time_ns, false);
	if (time_ns > coverage->from_ns && time_ns < coverage->to_ns)
		coverage->went_off |= coverage->mask & ~mask;
	coverage->mask = mask;
	coverage->has_mask = true;
}

void coverage_finish(struct coverage *coverage, uint64_t end_ns)
{
	uint64_t length_ns = MAX(MIN(end_ns, coverage->to_ns), coverage->from_ns) -
			     coverage->from_ns;

	advance(coverage, end_ns, true);
	/* An event that was on only in the short first mask counts as captured only if it was seen. */
	coverage->captured |= coverage->early & coverage->seen;
	if (length_ns && !coverage->execution_ns)
		coverage->captured &= ~EVENT_BIT(HANDOVER);

	for_each_bit(id, coverage->captured & I915_TRACE_ALL_EVENTS)
		if (coverage->on_ns[id] < length_ns - length_ns / 100)
			coverage->partial |= I915_TRACE_BIT(id);
}
