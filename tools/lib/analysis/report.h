/* SPDX-License-Identifier: MIT */
/* Totals and distributions over a capture. */
#ifndef ANALYSIS_REPORT_H
#define ANALYSIS_REPORT_H

#include "analysis/busy.h"
#include "analysis/counters.h"
#include "analysis/coverage.h"
#include "analysis/histogram.h"
#include "analysis/objects.h"
#include "analysis/filter.h"
#include "analysis/spans.h"
#include "analysis/span_matching.h"
#include "model/timeline.h"

#define SLOWEST_WAITS 10
#define DETAILS_MAX   32

/* Of all GPUs, of an engine or of a process. */
struct usage {
	uint64_t requests; /* submitted within the capture */
	uint64_t blind_requests; /* those that ended while execution could not be seen */
	uint64_t preemptions;
	uint64_t resets; /* that one of its requests was guilty of */
	struct busy busy;
	enum basis busy_basis;
	bool is_from_counters; /* as no request of it was captured */
	struct histogram queue;
	struct histogram run;
	struct histogram latency;
	struct histogram unfinished; /* the ages of those that never completed */
	struct histogram waits;
};

/* The sums that trace.pl prints, over requests that are known to have reached the engine. */
struct classic_sums {
	uint64_t batches;
	uint64_t to_complete_ns;
	uint64_t to_out_ns;
	uint64_t busy_ns;
	uint64_t readied; /* of the batches, those whose submit and ready were both seen */
	uint64_t runnable_ns;
	uint64_t queued_ns;
};

struct engine_usage {
	const struct engine *engine;
	struct usage usage;
	struct classic_sums classic;
};

struct engine_share {
	const struct engine *engine;
	uint64_t busy_ns;
};

struct process_usage {
	const struct process *process; /* NULL for the driver's own, and for unknown submitters */
	struct usage usage;
	struct engine_share *shares;
	size_t share_count;
};

struct device_usage {
	uint32_t device;
	struct busy busy;
	enum basis busy_basis;
};

struct frequency {
	uint64_t changes;
	uint64_t min_mhz;
	uint64_t max_mhz;
	uint64_t last_mhz;
	uint64_t last_ns;
	uint64_t known_ns;
	double mhz_ns;
};

struct detail {
	char key[32];
	char value[1024];
};

#define OBSERVED_EVENTS (EVENT_BIT(RESET) | EVENT_BIT(LOSS) | EVENT_BIT(FREQUENCY))

/*
 * For a picture: all that lies partly within the filter, as it is counted. Requests are those
 * whose submit is in the capture. Only engines, processes and rows outlast a call.
 */
struct report_observer {
	void (*slice)(void *context, const struct slice *slice);
	void (*request)(void *context, const struct request *request);
	void (*wait)(void *context, const struct wait *wait);
	void (*batch)(void *context, const struct span_batch *batch, const struct tie *tie);
	void (*counter)(void *context, const struct counter_row *row,
			const struct counter_point *point);
	void (*event)(void *context, const struct event *event);
	void *context;
};

struct report {
	/* For report_read() to fill in, and its caller the observer. */
	const char *kind;
	bool simulated;
	uint64_t damaged_lines;
	uint64_t late_events;
	uint64_t unpaired_marks;
	uint64_t damaged_places;
	bool is_cut_short;
	bool is_interrupted; /* we did not read to the end */
	bool has_xe;
	struct report_observer observer;

	uint64_t events;
	uint64_t captured; /* the ids that were switched on or, failing a mask, seen */
	struct coverage coverage;
	uint64_t start_ns; /* of the capture */
	uint64_t duration_ns; /* of what the filter passes */
	uint64_t execution_ns; /* the part of that in which execution could be seen */
	uint64_t lost_events;
	uint64_t uncounted_gaps;
	uint64_t missed_probes;
	uint64_t innocent_resets; /* requests that a reset caught, and that did not cause it */
	struct timeline_omissions omissions;
	bool has_too_many_counters;

	struct usage total;
	uint64_t unfinished_waits;
	struct frequency frequency;
	struct objects objects;
	struct spans spans;
	uint64_t tied_batches;
	uint64_t worst_excess_ns;
	struct counter_row *counters;
	struct detail details[DETAILS_MAX];
	size_t detail_count;
	uint64_t first_submit_ns;
	uint64_t last_out_ns;

	/* After report_finish(), these have only what is worth showing, in the order to show it. */
	struct device_usage devices[ENGINES_MAX];
	size_t device_count;
	struct engine_usage *engines[ENGINES_MAX];
	size_t engine_count;
	struct process_usage **processes;
	size_t process_count;
	struct wait slowest[SLOWEST_WAITS];
	size_t slowest_count;

	const struct report_filter *filter;
	uint64_t from_ns;
	uint64_t to_ns;
	uint64_t last_ns;
	uint64_t chosen_processes; /* the words of the filter that a counter has matched */
	bool is_arranged;
	bool ties_batches;
	struct ties ties;
	struct processes process_table;
	struct timeline *timeline;
};

struct report *report_new(const struct report_filter *filter);
void report_free(struct report *report);

/* Events come in time order. @seen is as timeline_add()'s @captured. */
int report_add(struct report *report, const struct event *event, uint64_t seen);

/* The capture starts at its first event, unless this says otherwise. It must, ahead of any counter. */
void report_begin(struct report *report, uint64_t time_ns);

/* A batch @is_alone if the capture has nothing but spans. */
void report_add_batch(struct report *report, const struct span_batch *batch, bool is_alone);
void report_add_counter(struct report *report, const struct counter_point *point);
void report_add_detail(struct report *report, const char *key, const char *value);

/* NULL if the capture does not say. */
const char *report_detail(const struct report *report, const char *key);

/* Fails if the capture has nothing to report on, or nothing that a filter names. */
int report_finish(struct report *report);

static inline bool report_has(const struct report *report, uint64_t events)
{
	return (report->captured & events) == events;
}

/* Whether it has more than spans. */
static inline bool report_has_kernel(const struct report *report)
{
	return report->events || report->coverage.has_mask;
}

/* These three are false of a whole capture. The last is either of the others. */
bool report_is_cut(const struct report *report);
bool report_has_losses(const struct report *report);
bool report_is_incomplete(const struct report *report);

/* The recorded command's, or -1. */
int report_exit_status(const struct report *report);

/* NaN if the basis is unknown, or the report covers no time. */
double report_percent(const struct report *report, uint64_t time_ns, enum basis basis);

/* What the capture cannot show, and how to capture it. Returns how many notes it stored. */
#define REPORT_NOTES_MAX 48
size_t report_notes(const struct report *report, char *notes[REPORT_NOTES_MAX]);

#endif
