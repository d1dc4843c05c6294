/* SPDX-License-Identifier: MIT */
/* Judges a comparison. What cannot be vouched for fails, unless the rules accept it by name. */
#ifndef ANALYSIS_GATE_H
#define ANALYSIS_GATE_H

#include "analysis/diff.h"

enum check_kind {
	CHECK_CUT,
	CHECK_LOSS,
	CHECK_STATUS,
	CHECK_RESET,
	CHECK_GONE,
	CHECK_FEWER,
	CHECKS_ACCEPTABLE,
	CHECK_GROWTH = CHECKS_ACCEPTABLE,
	CHECK_MAX,
	CHECK_MIN,
	CHECK_KINDS
};

extern const char *const check_names[CHECK_KINDS];

/* NaN is no limit, and no bound. */
struct gate_rules {
	/* How much a metric may grow: past both is too much. */
	struct growth_limit {
		double percent;
		double amount;
	} limits[METRICS];
	double max[METRICS];
	double min[METRICS];
	bool min_is_for_processes; /* as well as for the total */
	unsigned int accepted; /* a bit for each kind of check */
};

struct check {
	enum check_kind kind;
	enum {
		CHECK_PASSED,
		CHECK_FAILED,
		CHECK_ACCEPTED
	} result;
	int side; /* of a check on a capture, which has no row */
	const struct diff_row *row;
	enum diff_metric metric;
	double bound;
};

/* Initialise it with zeros. */
struct gate {
	struct check *checks;
	size_t count;
	uint64_t failed;
	uint64_t figures_checked; /* against a limit or a bound */
	uint64_t figures_over;
	bool was_checked[CHECK_KINDS][METRICS];
};

#define for_each_check(check, gate)                      \
	for (const struct check *check = (gate)->checks; \
	     check && check < (gate)->checks + (gate)->count; check++)

/* The gate points into @diff. */
void gate_judge(struct gate *gate, struct diff *diff, const struct gate_rules *rules);
void gate_free(struct gate *gate);

#endif
