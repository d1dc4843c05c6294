// SPDX-License-Identifier: MIT
/* What a report takes that is not an event: spans and a recording's details. */
#include <stdio.h>

#include "analysis/report_private.h"

const char *report_detail(const struct report *report, const char *key)
{
	for (size_t i = 0; i < report->detail_count; i++)
		if (!strcmp(report->details[i].key, key))
			return report->details[i].value;
	return NULL;
}

int report_exit_status(const struct report *report)
{
	const char *status = report_detail(report, "exit_status");

	return status ? (int)(strtoul(status, NULL, 10) & 0xff) : -1;
}

void report_add_detail(struct report *report, const char *key, const char *value)
{
	struct detail *detail = &report->details[report->detail_count];

	report->ties_batches |= !strcmp(key, "spans");
	if (!strcmp(key, "outsider")) {
		ties_exclude(&report->ties, strtoull(value, NULL, 10));
	} else if (report->detail_count < DETAILS_MAX && strlen(key) < sizeof(detail->key) &&
		   !report_detail(report, key)) {
		snprintf(detail->key, sizeof(detail->key), "%s", key);
		snprintf(detail->value, sizeof(detail->value), "%s", value);
		report->detail_count++;
	}
}

/* A batch with no request has no process or engine to be chosen by. */
void report_take_batch(void *context, const struct span_batch *batch, const struct tie *tie)
{
	struct report *report = context;
	bool selected = report_passes_time(report, batch->begin_ns) &&
			report_passes_process(report, tie ? tie->process : NULL) &&
			(tie ? report_passes_engine(report, tie->engine) :
			       !*report->filter->wanted_engines);

	spans_add(&report->spans, batch, selected);
	if (selected && tie) {
		report->tied_batches++;
		report->worst_excess_ns = MAX(report->worst_excess_ns, tie_excess_ns(tie, batch));
	}
	if (selected && report->observer.batch)
		report->observer.batch(report->observer.context, batch, tie);
}

void report_add_batch(struct report *report, const struct span_batch *batch, bool is_alone)
{
	const struct report_filter *filter = report->filter;

	if (is_alone && (report->start_ns == NO_TIME || (batch->begin_ns < report->start_ns &&
							 !filter->from_ns && !filter->to_ns)))
		report_begin(report, batch->begin_ns);
	if (is_alone)
		report->last_ns = MAX(report->last_ns, batch->end_ns);

	if (report->ties_batches)
		ties_add_batch(&report->ties, batch);
	else
		report_take_batch(report, batch, NULL);
}
