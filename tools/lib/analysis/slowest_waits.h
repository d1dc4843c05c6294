/* SPDX-License-Identifier: MIT */
/* The report's section on waits, with the slowest of them explained. */
#ifndef ANALYSIS_SLOWEST_WAITS_H
#define ANALYSIS_SLOWEST_WAITS_H

#include "analysis/figure.h"

#define SLOWEST_WAITS 10

struct slowest_waits {
	struct wait slowest[SLOWEST_WAITS];
	size_t count;
	uint64_t unfinished;
};

extern const struct column wait_columns[];

void slowest_waits_add(struct slowest_waits *waits, const struct wait *wait);
/* @all has the length of every wait, if they @were_captured. */
void slowest_waits_describe(const struct slowest_waits *waits, const struct histogram *all,
			    bool were_captured, struct figure *report);

/* It is safe to print. */
struct sentence wait_explanation(const struct wait *wait);

#endif
