// SPDX-License-Identifier: MIT
#include "analysis/diff.h"

#include <math.h>
#include <stdio.h>

#include "base/text.h"

#define FIGURE_EVENTS                                                                 \
	(EVENT_BIT(SUBMIT) | EXECUTION_EVENTS | WAIT_EVENTS | EVENT_BIT(FENCE_WAIT) | \
	 EVENT_BIT(RESET) | FRAME_EVENTS)

const char *const diff_kind_names[] = { "gpu",	  "engine", "process", "thread",
					"cgroup", "span",   "screen" };
const char *const diff_metric_names[] = { "count",	   "resets",	  "missed", "memory_peak",
					  "memory_growth", "busy",	  "run",    "run_p99",
					  "latency",	   "latency_p99", "wait",   "wait_p99",
					  "span",	   "span_p99",	  "frame",  "frame_p99" };

static struct histogram *times_of(struct diff_side *side, enum diff_metric metric)
{
	return &side->times[(metric - METRIC_RUN) / 2];
}

static struct diff_side *get_side(struct diff *diff, int side, enum diff_kind kind,
				  const char *name)
{
	uint64_t key = hash_text(name) + kind;
	struct diff_row *row = hash_find(diff->rows, key);

	if (!row) {
		row = xalloc(sizeof(*row));
		row->key = key;
		row->kind = kind;
		snprintf(row->name, sizeof(row->name), "%s", name);
		hash_add(diff->rows, row);
	}
	row->sides[side].is_present = true;
	return &row->sides[side];
}

static bool is_wait_of(const struct wait *wait, const struct process_usage *usage, enum grouping by)
{
	if (!wait->process)
		return false;
	if (usage->members)
		return process_group_key(wait->process, by) ==
		       process_group_key(usage->process, by);
	return wait->process == usage->process &&
	       (by != GROUP_BY_THREAD ||
		(wait->tid ?: wait->process->pid) == (usage->tid ?: wait->process->pid));
}

/* @usage is that of @engine or of @process, or the total if both are NULL. */
static void add_usage(struct diff_side *side, const struct report *report,
		      const struct usage *usage, const struct engine *engine,
		      const struct process_usage *process)
{
	side->has_usage = true;
	side->members += !usage->requests ? 0 : process ? process->members ?: 1 : 1;
	side->count += figure_value(usage->figures, "requests");
	side->resets += figure_value(usage->figures, "resets");
	side->busy_percent += figure_value(usage->figures, "busy_percent");
	side->busy_is_inferred |= usage->busy_basis == BASIS_INFERRED;
	histogram_merge(times_of(side, METRIC_RUN), &usage->run);
	histogram_merge(times_of(side, METRIC_LATENCY), &usage->latency);
	/* Or else an engine that hangs would have nothing to be judged by. */
	histogram_merge(times_of(side, METRIC_LATENCY), &usage->unfinished);
	histogram_merge(times_of(side, METRIC_WAIT), &usage->waits);

	for (const struct wait *wait = report->waits.slowest;
	     wait < report->waits.slowest + report->waits.count; wait++)
		if ((wait->unfinished || wait->began_earlier) &&
		    (process ? is_wait_of(wait, process, report->scope.filter->by) :
			       !engine || engine == wait->engine))
			histogram_add(times_of(side, METRIC_WAIT), wait->end_ns - wait->begin_ns,
				      true);
}

static void add_capture(struct diff *diff, int side, const struct report *report)
{
	diff->simulated |= report->provenance.source.simulated;
	diff->filter = report_filter_describe(report->scope.filter);
	diff->captures[side] = (struct diff_capture){
		.is_present = true,
		.is_cut = figure_at(report->figures, "cut_short")->number,
		.has_losses = provenance_has_losses(&report->provenance),
		.lost_events = report->provenance.lost_events - report->provenance.missed_probes,
		.switched_off = report->scope.coverage.partial & report->scope.coverage.went_off &
				FIGURE_EVENTS,
		.exit_status = (int)fmax(figure_value(report->figures, "exit_status"), -1),
		.has_waits = scope_counts_waits(&report->scope, report->usages.total.waits.count),
		.sees_fence_waits = scope_has(&report->scope, EVENT_BIT(FENCE_WAIT)),
		.has_fence_waits = report->waits.kinds[I915_TRACE_VIA_SYNCOBJ].count ||
				   report->waits.kinds[I915_TRACE_VIA_SYNC_FILE].count ||
				   report->waits.kinds[I915_TRACE_VIA_DMA_BUF].count,
		.has_memory = figure_at(report->figures, "memory.peak_bytes")->basis,
		.innocent_resets = report->usages.total.resets ? 0 : report->usages.innocent_resets,
		.batches = report->spans.batches.gpu.count,
		.longest_ns = report->usages.total.latency.max,
		.open_ns = report->usages.total.unfinished.max,
	};

	if (!scope_has(&report->scope, EVENT_BIT(PROMPT_COMPLETION)))
		diff->captures[side].open_ns -= MIN(report->usages.total.unfinished.max,
						    SIGNAL_DELAY_MAX_NS);
	if (diff->with_total) {
		struct diff_side *total = get_side(diff, side, DIFF_GPU, "all");

		add_usage(total, report, &report->usages.total, NULL, NULL);
		if (!figure_at(report->figures, "_has_kernel")->number)
			total->count = (double)report->spans.batches.gpu.count;
	}
}

/* Pids differ from run to run, so processes go by name, and those of one name together. */
static struct diff_side *get_process_side(struct diff *diff, int side, const struct report *report,
					  const struct process *process)
{
	bool by_cgroup = report->scope.filter->by == GROUP_BY_CGROUP;

	return get_side(diff, side, by_cgroup ? DIFF_CGROUP : DIFF_PROCESS,
			by_cgroup && !process_cgroup(process) ?
				"unknown" :
				process_group_name(process, report->scope.filter->by));
}

static void add_processes(struct diff *diff, int side, const struct report *report)
{
	for (size_t i = 0; i < report->usages.process_count; i++) {
		const struct process_usage *usage = report->usages.processes[i];
		const struct process *process = usage->process;
		char name[2 * COMM_SIZE] = "";

		if (!process || (!process->is_named && !process_cgroup(process)))
			continue;
		TEXT_APPEND(name, "%s/%s", process_group_name(process, GROUP_BY_NAME),
			    usage_thread_name(usage, &report->scope));
		add_usage(report->usages.by_thread && usage->tid ?
				  get_side(diff, side, DIFF_THREAD, name) :
				  get_process_side(diff, side, report, process),
			  report, &usage->usage, NULL, usage);
	}
}

static double zero_if_known(const struct report *report, const char *path)
{
	return figure_at(report->figures, path)->basis ? 0 : NAN;
}

/* A process with frames or memory and nothing else has 0 of what was captured. The rest is unknown. */
static struct diff_side *get_holder_side(struct diff *diff, int side, const struct report *report,
					 const struct process *process)
{
	struct diff_side *holder = get_process_side(diff, side, report, process);

	if (!holder->has_usage) {
		holder->count = zero_if_known(report, "gpu.requests");
		holder->resets = zero_if_known(report, "gpu.resets");
		holder->busy_percent = zero_if_known(report, "gpu.busy_percent");
	}
	return holder;
}

static void add_level(struct diff_side *side, const struct level *level, enum basis basis)
{
	side->has_memory = true;
	side->memory_is_inferred = basis == BASIS_INFERRED;
	side->peak_bytes += (double)level->peak_bytes;
	side->growth_bytes += (double)level->growth_bytes;
}

static void add_memory(struct diff *diff, int side, const struct report *report)
{
	enum basis basis = figure_at(report->figures, "memory.peak_bytes")->basis;

	if (basis && diff->with_total)
		add_level(get_side(diff, side, DIFF_GPU, "all"), &report->ledger.total, basis);
	for (const struct group_account *group = basis ? report->ledger.groups : NULL; group;
	     group = group->hh.next)
		add_level(get_holder_side(diff, side, report, group->process), &group->level,
			  basis);
}

static void add_missed(struct diff_side *side, double missed)
{
	side->has_frames = true;
	side->missed += missed;
}

static void add_frames(struct diff *diff, int side, const struct report *report)
{
	struct diff_side *total = diff->with_total ? get_side(diff, side, DIFF_GPU, "all") : NULL;

	for_each_row(row, report->figures, "displays") {
		struct diff_side *screen = get_side(diff, side, DIFF_SCREEN,
						    figure_at(row, "name")->text);

		screen->count = screen->busy_percent = screen->resets = NAN;
		add_missed(screen, figure_value(row, "missed"));
		if (total)
			add_missed(total, figure_value(row, "missed"));
	}
	for (const struct presenter *presenter = report->presents.presenters;
	     presenter && presents_are_known(&report->scope); presenter = presenter->hh.next) {
		struct diff_side *process = get_holder_side(diff, side, report, presenter->process);

		add_missed(process, (double)presenter->missed);
		histogram_merge(times_of(process, METRIC_FRAME), &presenter->frame_time);
		if (total)
			histogram_merge(times_of(total, METRIC_FRAME), &presenter->frame_time);
	}
}

void diff_add(struct diff *diff, int side, const struct report *report)
{
	add_capture(diff, side, report);
	for (size_t i = 0; i < report->usages.engine_count; i++) {
		const struct engine *engine = report->usages.engines[i]->engine;
		struct phrase name = phrase_engine(engine, report->usages.device_count > 1);

		add_usage(get_side(diff, side, DIFF_ENGINE, name.text), report,
			  &report->usages.engines[i]->usage, engine, NULL);
	}

	add_processes(diff, side, report);

	for (const struct span_row *row = report->spans.names; row; row = row->hh.next) {
		struct diff_side *span = get_side(diff, side, DIFF_SPAN, row->name);

		span->count = (double)row->durations.count;
		span->busy_percent = span->resets = NAN;
		histogram_merge(times_of(span, METRIC_SPAN), &row->durations);
	}
	add_frames(diff, side, report);
	if (diff->with_memory)
		add_memory(diff, side, report);
}

static double value_of(struct diff_side *side, enum diff_metric metric, bool *is_inferred)
{
	const struct histogram *times = metric_is_time(metric) ? times_of(side, metric) : NULL;

	if (!side->is_present || (times && !times->count))
		return NAN;
	if (metric == METRIC_MISSED)
		return side->has_frames ? side->missed : NAN;
	if (metric_is_bytes(metric)) {
		*is_inferred |= side->memory_is_inferred;
		return !side->has_memory	    ? NAN :
		       metric == METRIC_MEMORY_PEAK ? side->peak_bytes :
						      side->growth_bytes;
	}
	if (!times) {
		*is_inferred |= metric == METRIC_BUSY && side->busy_is_inferred;
		return metric == METRIC_BUSY   ? side->busy_percent :
		       metric == METRIC_RESETS ? side->resets :
						 side->count;
	}
	*is_inferred |= times->inferred;
	return (double)histogram_percentile(times, (metric - METRIC_RUN) % 2 ? 99 : 50);
}

static int by_kind(const struct diff_row *a, const struct diff_row *b)
{
	return COMPARE(a->kind, b->kind);
}

/* The part of a load-balanced engine's name that gives its class, or NULL. */
static char *virtual_class(struct diff_row *row)
{
	char *name = row->kind == DIFF_ENGINE ? strstr(row->name, "virtual ") : NULL;

	return name ? name + strlen("virtual") : NULL;
}

/* Scripts know that engine as "virtual", so its class is named only to tell several apart. */
static void drop_lone_class(struct diff *diff)
{
	const char *first = NULL;

	for (struct diff_row *row = diff->rows; row; row = row->hh.next) {
		const char *class = virtual_class(row);

		first = first ?: class;
		if (class && strcmp(class, first) != 0)
			return;
	}
	for (struct diff_row *row = diff->rows; row; row = row->hh.next) {
		char *class = virtual_class(row);

		if (class)
			*class = '\0';
	}
}

void diff_finish(struct diff *diff)
{
	drop_lone_class(diff);
	HASH_SORT(diff->rows, by_kind);
	for (struct diff_row *row = diff->rows; row; row = row->hh.next)
		for (enum diff_metric metric = 0; metric < METRICS; metric++)
			for (int side = 0; side < 2; side++)
				row->figures[metric].values[side] =
					value_of(&row->sides[side], metric,
						 &row->figures[metric].is_inferred);
}

static void free_row(struct diff_row *row)
{
	for (int side = 0; side < 2; side++)
		for (size_t i = 0; i < ARRAY_SIZE(row->sides[side].times); i++)
			histogram_free(&row->sides[side].times[i]);
	free(row);
}

void diff_free(struct diff *diff)
{
	hash_free(diff->rows, free_row);
}
