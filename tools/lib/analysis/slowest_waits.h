/* SPDX-License-Identifier: MIT */
/* The report's section on waits, with the slowest of them explained. */
#ifndef ANALYSIS_SLOWEST_WAITS_H
#define ANALYSIS_SLOWEST_WAITS_H

#include "analysis/figure.h"
#include "analysis/scope.h"

#define SLOWEST_WAITS 10

struct slowest_waits {
	struct wait slowest[SLOWEST_WAITS];
	size_t count;
	uint64_t unfinished;
	struct wait_kind {
		uint64_t count;
		uint64_t total_ns;
	} kinds[I915_TRACE_VIA_KERNEL + 1];
};

extern const struct column wait_columns[], wait_kind_columns[];

void slowest_waits_free(struct slowest_waits *waits);
void slowest_waits_add(struct slowest_waits *waits, const struct wait *wait);
/* @all has the length of every wait. */
void slowest_waits_describe(const struct slowest_waits *waits, const struct histogram *all,
			    const struct scope *scope, struct figure *report);

#endif
