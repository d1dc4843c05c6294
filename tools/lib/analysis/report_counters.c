// SPDX-License-Identifier: MIT
/* A recording's counters, and what they show that its events do not. */
#include <math.h>
#include <stdio.h>

#include "analysis/report_private.h"
#include "base/text.h"

#define FREQUENCY_COUNTER "gt0.actual_mhz"
#define BUSY_SUFFIX	  ".busy_percent"
/* Less than this share of the duration may be the tail of a request, or a sample's edge. */
#define UNSEEN_MIN 0.1

void report_add_counter(struct report *report, const struct counter_point *point)
{
	const struct process_choice *choice = &report->filter->processes;
	uint64_t chosen = process_choice_match(choice, point->pid, point->comm);
	uint64_t start_ns = MAX(point->time_ns - point->period_ns, report->from_ns),
		 end_ns = MIN(point->time_ns, report->to_ns);
	const struct counter_row *row;

	report->last_ns = MAX(report->last_ns, point->time_ns);
	report->chosen_processes |= chosen;
	if (start_ns >= end_ns || (point->pid && choice->count && !chosen))
		return;

	row = counters_add(&report->counters, point, end_ns - start_ns);
	report->has_too_many_counters |= !row;
	if (row && report->observer.counter) {
		struct counter_point part = *point;

		part.time_ns = end_ns;
		part.period_ns = end_ns - start_ns;
		report->observer.counter(report->observer.context, row, &part);
	}
}

/* A recording has samples where another capture has each change. */
static void take_frequency(struct report *report)
{
	const struct counter_row *row = hash_find(report->counters, hash_text(FREQUENCY_COUNTER));

	if (row && row->min >= 0 && row->max < UINT32_MAX && row->periods_ns < 1e18)
		report->frequency = (struct frequency){ .min_mhz = (uint64_t)row->min,
							.max_mhz = (uint64_t)row->max,
							.known_ns = (uint64_t)row->periods_ns,
							.mhz_ns = row->sum };
}

/* Stores the engine or the class that the row is the busy share of. */
static bool is_busy_row(const struct counter_row *row, char subject[ENGINE_NAME_SIZE])
{
	size_t length = strcspn(row->name, ".");

	snprintf(subject, ENGINE_NAME_SIZE, "%.*s", (int)length, row->name);
	return !strcmp(row->name + length, BUSY_SUFFIX);
}

/* A process's share is of all the engines of a class. */
static unsigned int engines_of_class(const struct report *report, const char *class)
{
	unsigned int count = 0;
	char name[64];

	do
		snprintf(name, sizeof(name), "%s%u" BUSY_SUFFIX, class, count);
	while (hash_find(report->counters, hash_text(name)) && ++count);
	return count ?: 1;
}

/* Returns 0 if it is too little to tell of. */
static uint64_t busy_ns_of(const struct report *report, const struct counter_row *row,
			   unsigned int engines)
{
	double share = fmin(row->sum * engines / 100 / (double)report->duration_ns, 1);

	return share >= UNSEEN_MIN ? (uint64_t)(share * fmin((double)report->execution_ns, 1e19)) :
				     0;
}

static void take_busy(struct report *report, struct usage *usage, uint32_t device, uint64_t busy_ns)
{
	struct busy *busies[] = { &usage->busy, &report_device(report, device)->busy,
				  &report->total.busy };

	if (usage->requests || (usage->busy.total_ns && !usage->is_from_counters))
		return;
	usage->is_from_counters = report->total.is_from_counters = true;
	for (size_t i = 0; i < ARRAY_SIZE(busies); i++)
		busies[i]->total_ns = MAX(busies[i]->total_ns, busy_ns);
}

static void take_engine(struct report *report, const struct counter_row *row, const char *name,
			uint32_t device)
{
	uint64_t busy_ns = busy_ns_of(report, row, 1);
	int id = busy_ns && !report->filter->processes.count ? engine_parse(name) : -1;
	const struct engine *engine = id < 0 ? NULL : timeline_engine(report->timeline, device, id);

	if (engine && report_passes_engine(report, engine))
		take_busy(report, &report_engine(report, engine)->usage, device, busy_ns);
}

static void take_process(struct report *report, const struct counter_row *row, const char *class,
			 uint32_t device)
{
	uint64_t busy_ns = busy_ns_of(report, row, engines_of_class(report, class));
	struct event event = { .comm = *row->comm ? row->comm : NULL };
	const struct process *process;
	char first[ENGINE_NAME_SIZE + 1];
	int id;

	snprintf(first, sizeof(first), "%s0", class);
	id = busy_ns ? engine_parse(first) : -1;
	if (id < 0 || !report_filter_passes_engine(report->filter, id))
		return;
	event_set(&event, FIELD(PID), row->pid);
	process = processes_get(&report->process_table, &event);
	if (process)
		take_busy(report, &report_process(report, process)->usage, device, busy_ns);
}

/* A request that was submitted before the recording, and outlasts it, has no event in it at all. */
static void take_unseen_work(struct report *report)
{
	uint32_t device = strtoul(report_detail(report, "card") ?: "", NULL, 10);
	char subject[ENGINE_NAME_SIZE];

	for (const struct counter_row *row = report->counters; row; row = row->hh.next) {
		if (!is_busy_row(row, subject))
			continue;
		if (row->pid)
			take_process(report, row, subject, device);
		else
			take_engine(report, row, subject, device);
	}
}

void report_take_counters(struct report *report)
{
	take_frequency(report);
	if (report->duration_ns && report_has(report, EVENT_BIT(SUBMIT)))
		take_unseen_work(report);
}
