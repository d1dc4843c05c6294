/* SPDX-License-Identifier: MIT */
/* Two reports side by side, by engine, process name, thread or cgroup, span name and screen. */
#ifndef ANALYSIS_DIFF_H
#define ANALYSIS_DIFF_H

#include "analysis/report.h"

enum diff_kind {
	DIFF_GPU, /* all together; only for bounds */
	DIFF_ENGINE,
	DIFF_PROCESS,
	DIFF_THREAD,
	DIFF_CGROUP,
	DIFF_SPAN,
	DIFF_SCREEN,
	DIFF_KINDS
};

enum diff_metric {
	METRIC_COUNT,
	METRIC_RESETS,
	METRIC_MISSED,
	METRIC_MEMORY_PEAK,
	METRIC_MEMORY_GROWTH,
	METRIC_BUSY,
	METRIC_RUN,
	METRIC_RUN_P99,
	METRIC_LATENCY,
	METRIC_LATENCY_P99,
	METRIC_WAIT,
	METRIC_WAIT_P99,
	METRIC_SPAN,
	METRIC_SPAN_P99,
	METRIC_FRAME,
	METRIC_FRAME_P99,
	METRICS
};

extern const char *const diff_kind_names[DIFF_KINDS];
extern const char *const diff_metric_names[METRICS];

struct diff_figure {
	double values[2]; /* NaN if unknown */
	bool is_inferred;
	bool is_over; /* it has failed a check */
};

struct diff_row {
	uint64_t key;
	enum diff_kind kind;
	char name[SPAN_VALUE_SIZE];
	struct diff_figure figures[METRICS];
	struct diff_side {
		bool is_present;
		bool busy_is_inferred;
		unsigned int members; /* the processes of this name */
		double count;
		double resets;
		bool has_usage;
		bool has_frames;
		double missed;
		bool has_memory;
		bool memory_is_inferred;
		double peak_bytes;
		double growth_bytes;
		double busy_percent;
		struct histogram times[(METRICS - METRIC_RUN) / 2];
	} sides[2];
	UT_hash_handle hh;
};

/* What a capture says of itself. */
struct diff_capture {
	bool is_present;
	bool is_cut;
	bool has_losses;
	uint64_t lost_events;
	uint64_t switched_off; /* events that figures come from */
	int exit_status;
	bool has_waits; /* so none seen is none */
	bool sees_fence_waits; /* those through sync objects and descriptors */
	bool has_fence_waits;
	bool has_memory; /* so a row with none held none */
	uint64_t innocent_resets;
	uint64_t batches; /* of spans */
	uint64_t longest_ns; /* the greatest latency */
	uint64_t open_ns; /* the age of the oldest request that is known not to have completed */
};

/* Set the first three members before the first call, and zero the others. */
struct diff {
	bool with_total;
	bool with_memory; /* which also gives a row to those that do nothing but hold it */
	const char *names[2]; /* of the captures, for a page; the first may be NULL */
	struct diff_capture captures[2];
	struct diff_row *rows;
	bool simulated;
	struct filter_text filter;
};

static inline bool metric_is_time(enum diff_metric metric)
{
	return metric >= METRIC_RUN;
}

static inline bool metric_is_bytes(enum diff_metric metric)
{
	return metric == METRIC_MEMORY_PEAK || metric == METRIC_MEMORY_GROWTH;
}

static inline bool kind_is_of_processes(enum diff_kind kind)
{
	return kind == DIFF_PROCESS || kind == DIFF_THREAD || kind == DIFF_CGROUP;
}

static inline bool metric_is_of_frames(enum diff_metric metric)
{
	return metric == METRIC_MISSED || metric >= METRIC_FRAME;
}

/* @side is 0 for the old and 1 for the new. The report may be freed afterwards. */
void diff_add(struct diff *diff, int side, const struct report *report);
/* Orders the rows, and works out their figures. */
void diff_finish(struct diff *diff);
void diff_free(struct diff *diff);

#endif
