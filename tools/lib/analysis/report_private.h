/* SPDX-License-Identifier: MIT */
/* Shared by report.c, report_counters.c, report_extras.c and report_order.c. */
#ifndef ANALYSIS_REPORT_PRIVATE_H
#define ANALYSIS_REPORT_PRIVATE_H

#include "analysis/report.h"

static inline bool report_passes_engine(const struct report *report, const struct engine *engine)
{
	return report_filter_passes_engine(report->filter, engine->id);
}

static inline bool report_passes_process(const struct report *report, const struct process *process)
{
	return report_filter_passes_process(report->filter, process);
}

/* A recording has a few events from before its start, and only --from leaves those out. */
static inline bool report_passes_time(const struct report *report, uint64_t time_ns)
{
	return (time_ns >= report->from_ns || !report->filter->from_ns) && time_ns <= report->to_ns;
}

struct device_usage *report_device(struct report *report, uint32_t device);
struct engine_usage *report_engine(struct report *report, const struct engine *engine);
struct process_usage *report_process(struct report *report, const struct process *process);

void report_take_batch(void *context, const struct span_batch *batch, const struct tie *tie);
void report_take_counters(struct report *report);

void report_arrange(struct report *report);
void report_free_lists(struct report *report);

#endif
