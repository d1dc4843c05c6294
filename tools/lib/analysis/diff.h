/* SPDX-License-Identifier: MIT */
/* Two reports side by side, by engine, process name and span name. */
#ifndef ANALYSIS_DIFF_H
#define ANALYSIS_DIFF_H

#include "analysis/report.h"

enum diff_kind {
	DIFF_ENGINE,
	DIFF_PROCESS,
	DIFF_SPAN,
	DIFF_KINDS
};

enum diff_metric {
	METRIC_COUNT,
	METRIC_RESETS,
	METRIC_BUSY,
	METRIC_RUN,
	METRIC_RUN_P99,
	METRIC_LATENCY,
	METRIC_LATENCY_P99,
	METRIC_WAIT,
	METRIC_WAIT_P99,
	METRIC_SPAN,
	METRIC_SPAN_P99,
	METRICS
};

extern const char *const diff_kind_names[DIFF_KINDS];
extern const char *const diff_metric_names[METRICS];

/* How much a metric may grow: past both is too much. NaN in @percent is no limit. */
struct diff_limit {
	double percent;
	double amount;
};

struct diff_figure {
	double values[2]; /* NaN if unknown */
	bool is_inferred;
	bool is_over;
	bool is_gone; /* it has a limit, and only the old has it */
};

struct diff_row {
	uint64_t key;
	enum diff_kind kind;
	char name[SPAN_VALUE_SIZE];
	struct diff_figure figures[METRICS];

	struct diff_side {
		bool is_present;
		bool busy_is_inferred;
		double count;
		double resets;
		double busy_percent;
		struct histogram times[(METRICS - METRIC_RUN) / 2];
	} sides[2];
	UT_hash_handle hh;
};

/* Zeroed, it is empty. */
struct diff {
	struct diff_row *rows;
	bool simulated;
	uint64_t checked; /* figures that both sides have, and that have a limit */
	bool was_checked[METRICS];
	uint64_t over;
};

static inline bool metric_is_time(enum diff_metric metric)
{
	return metric >= METRIC_RUN;
}

/* @side is 0 for the old and 1 for the new. The report may be freed afterwards. */
void diff_add(struct diff *diff, int side, const struct report *report);
void diff_judge(struct diff *diff, const struct diff_limit limits[METRICS]);
void diff_free(struct diff *diff);

#endif
