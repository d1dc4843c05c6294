/* SPDX-License-Identifier: MIT */
/* The report's section on which process made which other one wait, and for how long in all. */
#ifndef ANALYSIS_BLAME_H
#define ANALYSIS_BLAME_H

#include "analysis/figure.h"

/* Pairs past this limit are left out. */
#define BLAME_PAIRS_MAX 16384

struct blame {
	struct blame_pair *pairs;
	bool overflowed;
};

extern const struct column blame_columns[];

void blame_add(struct blame *blame, const struct wait *wait);
void blame_describe(struct blame *blame, struct figure *report);
void blame_free(struct blame *blame);

#endif
