// SPDX-License-Identifier: MIT
/* Busy time that a recording's counters show, and its events do not. */
#include <math.h>
#include <stdio.h>

#include "analysis/sections.h"
#include "base/text.h"

/* Less than this share of the duration may be the tail of a request, or a sample's edge. */
#define UNSEEN_MIN 0.1

/* Stores the engine or the class that the row is the busy share of. */
static bool is_busy_row(const struct counter_row *row, char subject[ENGINE_NAME_SIZE])
{
	size_t length = strcspn(row->name, ".");

	snprintf(subject, ENGINE_NAME_SIZE, "%.*s", (int)length, row->name);
	return !strcmp(row->name + length, BUSY_SUFFIX);
}

/* Returns 0 if it is too little to tell of. */
static uint64_t busy_ns_of(const struct report *report, const struct counter_row *row,
			   unsigned int engines)
{
	double share = fmin(row->sum * engines / 100 / (double)report->scope.duration_ns, 1);

	return share >= UNSEEN_MIN ?
		       (uint64_t)(share * fmin((double)report->scope.execution_ns, 1e19)) :
		       0;
}

static void take_busy(struct report *report, struct usage *usage, uint32_t device, uint64_t busy_ns)
{
	struct busy *busies[] = { &usage->busy, &usages_device(&report->usages, device)->busy,
				  &report->usages.total.busy };

	if (usage->requests || (usage->busy.total_ns && !usage->is_from_counters))
		return;
	usage->is_from_counters = report->usages.total.is_from_counters = true;
	for (size_t i = 0; i < ARRAY_SIZE(busies); i++)
		busies[i]->total_ns = MAX(busies[i]->total_ns, busy_ns);
}

/* What the events say of all the engines of one class. */
struct class_events {
	bool has_unplaced;
	uint64_t given_ns;
	uint64_t blocked_ns;
};

static struct class_events events_of_class(const struct report *report, uint32_t id)
{
	struct class_events class = { 0 };
	const struct engine *engine;

	for (unsigned int i = 0; (engine = timeline_engine_at(report->timeline, i)); i++) {
		if (I915_TRACE_ENGINE_CLASS(engine->id) != I915_TRACE_ENGINE_CLASS(id))
			continue;
		class.has_unplaced |= engine->is_unplaced;
		class.given_ns += engine->given_ns;
		class.blocked_ns += engine->blocked_ns;
	}
	return class;
}

/* In a short range, a sample's mean may be of seen work just outside it. */
static bool is_too_coarse(const struct report *report, uint32_t id)
{
	return report_filter_has_range(report->scope.filter) &&
	       UNSEEN_MIN * (double)report->scope.duration_ns <
		       2 * (double)report->counters.longest_period_ns &&
	       events_of_class(report, id).given_ns;
}

static void take_engine(struct report *report, const struct counter_row *row, const char *name,
			uint32_t device)
{
	bool is_stale = report->scope.firmware_schedules && row->sum == row->first_term;
	uint64_t busy_ns = is_stale ? 0 : busy_ns_of(report, row, 1);
	int id = busy_ns && !report->scope.filter->processes.count ? engine_parse(name) : -1;
	const struct engine *engine = id < 0 ? NULL : timeline_engine(report->timeline, device, id);

	/* Under the GuC, its load-balanced requests are seen on no engine. */
	if (engine && !events_of_class(report, engine->id).has_unplaced &&
	    !is_too_coarse(report, engine->id) &&
	    report_filter_passes_engine(report->scope.filter, engine->id))
		take_busy(report, &usages_engine(&report->usages, engine)->usage, device, busy_ns);
}

/*
 * fdinfo charges whoever holds the descriptor, and a child may be who submits through it. So the
 * counters tell of unseen work only if it was there from the start, and the class was busier than
 * its submitters' requests explain, with their time on semaphores.
 */
static bool is_explained(const struct report *report, uint32_t first_id)
{
	const struct class_counters pmu = counters_of_class(&report->counters,
							    I915_TRACE_ENGINE_CLASS(first_id));
	double seen_ns = (double)events_of_class(report, first_id).blocked_ns;
	double duration_ns = (double)report->scope.duration_ns;

	for (size_t i = 0; i < report->usages.process_count; i++) {
		const struct process_usage *usage = report->usages.processes[i];

		for (size_t j = 0; usage && usage->process && j < usage->share_count; j++)
			if (I915_TRACE_ENGINE_CLASS(usage->shares[j].engine->id) ==
			    I915_TRACE_ENGINE_CLASS(first_id))
				seen_ns += (double)usage->shares[j].busy_ns;
	}
	return pmu.engines && pmu.busy_ns - seen_ns < UNSEEN_MIN * duration_ns;
}

static void take_process(struct report *report, const struct counter_row *row, const char *class,
			 uint32_t device)
{
	struct event event = { .comm = *row->comm ? row->comm : NULL };
	const struct process *process;
	char first[ENGINE_NAME_SIZE + 1];
	uint64_t busy_ns;
	int id;

	snprintf(first, sizeof(first), "%s0", class);
	id = row->began_above_zero ? engine_parse(first) : -1;
	if (id < 0 || !engine_class_name(id))
		return;
	/* A process's share is of all the engines of a class. */
	busy_ns = busy_ns_of(
		report, row,
		counters_of_class(&report->counters, I915_TRACE_ENGINE_CLASS(id)).engines ?: 1);
	if (!busy_ns || !report_filter_passes_engine(report->scope.filter, id) ||
	    is_explained(report, id) || is_too_coarse(report, id))
		return;
	event_set(&event, FIELD(PID), row->pid);
	process = processes_get(&report->process_table, &event);
	if (process)
		take_busy(report, &usages_process(&report->usages, process)->usage, device,
			  busy_ns);
}

/* A request that was submitted before the recording, and outlasts it, has no event in it at all. */
void unseen_work_add(struct report *report)
{
	uint32_t device = strtoul(provenance_detail(&report->provenance, "card") ?: "", NULL, 10);
	char subject[ENGINE_NAME_SIZE];

	if (!report->scope.duration_ns || !scope_has(&report->scope, EVENT_BIT(SUBMIT)))
		return;
	for (const struct counter_row *row = report->counters.rows; row; row = row->hh.next) {
		if (!is_busy_row(row, subject))
			continue;
		/* The counters know nothing of threads. */
		if (!row->pid)
			take_engine(report, row, subject, device);
		else if (!report->usages.by_thread)
			take_process(report, row, subject, device);
	}
}
