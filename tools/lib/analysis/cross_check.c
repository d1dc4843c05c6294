// SPDX-License-Identifier: MIT
/* Sets measured busy times beside what the driver's own counters, in a recording, say of them. */
#include <math.h>

#include "analysis/sections.h"
#include "base/text.h"

/* The part of the duration that the two may differ by, beyond what sampling explains. */
#define TOLERANCE 0.03

struct check {
	const char *source;
	struct phrase subject;
	double ours_ns;
	double theirs_ns;
	double unsampled_ns; /* of ours, that their samples can have missed */
	double excused_ns; /* of theirs, that can be from before the recording, or spent on semaphores */
};

static void add_check(const struct report *report, struct figure *list, const struct check *check)
{
	double slack_ns = TOLERANCE * (double)report->scope.duration_ns;
	struct figure *row = figure_group(list, NULL);

	figure_text(row, "source", check->source);
	figure_text(row, "subject", check->subject.text);
	figure_number(row, "measured_ns", (uint64_t)check->ours_ns, BASIS_MEASURED);
	figure_number(row, "reported_ns", (uint64_t)fmin(fmax(check->theirs_ns, 0), 1e19),
		      BASIS_MEASURED);
	figure_flag(row, "agrees",
		    check->theirs_ns <= check->ours_ns + slack_ns + check->excused_ns &&
			    check->theirs_ns >= check->ours_ns - slack_ns - check->unsampled_ns);
}

/* The PMU counts by engine, and load-balanced work may have none, so this goes by class. */
static void check_class(const struct report *report, struct figure *list, unsigned int class)
{
	const struct class_counters pmu = counters_of_class(&report->counters, class);
	struct check check = { "PMU", phrase_text(engine_classes[class].name),
			       .theirs_ns = pmu.busy_ns };
	bool has_work = false;

	check.unsampled_ns = fmax((double)report->scope.duration_ns * pmu.engines - pmu.sampled_ns,
				  0);
	/* Under the GuC it is brought up to date only while the GPU is awake. */
	if (report->scope.firmware_schedules) {
		check.unsampled_ns += (double)report->counters.longest_period_ns * pmu.engines;
		check.excused_ns = pmu.first_busy_ns;
	}
	for (size_t i = 0; i < report->usages.engine_count; i++) {
		const struct engine_usage *engine = report->usages.engines[i];

		if (I915_TRACE_ENGINE_CLASS(engine->engine->id) != class ||
		    !engine->engine->is_counted)
			continue;
		if (engine->usage.busy_basis != BASIS_MEASURED || engine->usage.is_from_counters)
			return;
		has_work = true;
		check.ours_ns += (double)(engine->usage.busy.total_ns + engine->engine->blocked_ns);
	}
	if (pmu.engines && has_work)
		add_check(report, list, &check);
}

/* fdinfo goes when a process does, and leaves out a context that has not been switched out. */
static void check_process(const struct report *report, struct figure *list,
			  const struct process_usage *usage)
{
	struct check check = { "fdinfo", phrase_process(usage->process), .ours_ns = 0 };
	bool has_samples = false;

	for (size_t i = 0; i < usage->share_count; i++) {
		check.ours_ns += (double)usage->shares[i].busy_ns;
		check.excused_ns += (double)usage->shares[i].engine->blocked_ns;
	}
	for (unsigned int class = 0; class < ENGINE_CLASSES; ++class) {
		const struct counter_row *row = counters_of_process(&report->counters, class,
								    usage->process);
		double engines = counters_of_class(&report->counters, class).engines ?: 1;

		check.theirs_ns += row ? row->sum / 100 * engines : 0;
		has_samples |= !!row;
	}
	check.unsampled_ns = (double)(report->counters.longest_period_ns + usage->usage.run.max) *
			     (double)usage->share_count;
	if (has_samples && usage->usage.requests)
		add_check(report, list, &check);
}

void cross_check_describe(const struct report *report)
{
	struct figure *list = figure_list(report->figures, "cross_checks");
	const struct report_filter *filter = report->scope.filter;

	/* A filter cuts the two in different places, and lost events lower only ours. */
	if (*report_filter_describe(filter).text ||
	    report->provenance.lost_events > report->provenance.missed_probes ||
	    !scope_has(&report->scope, COUNTING_EVENTS) ||
	    (report->scope.coverage.partial & COUNTING_EVENTS))
		return;
	/* xe's PMU would keep the GPU awake, so the engines in its recordings are sums of fdinfo. */
	for (unsigned int class = 0; !report->scope.is_xes && class < ENGINE_CLASSES; ++class)
		check_class(report, list, class);
	for (size_t i = 0; filter->by == GROUP_BY_PROCESS && i < report->usages.process_count;
	     i++) {
		const struct process_usage *usage = report->usages.processes[i];

		if (usage->process && usage->usage.busy_basis == BASIS_MEASURED &&
		    !usage->usage.is_from_counters)
			check_process(report, list, usage);
	}
}
