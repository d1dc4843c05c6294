// SPDX-License-Identifier: MIT
#include "analysis/report.h"

#include <errno.h>

#include "base/error.h"

/* A recording's counters are in chunks of their own, which may come this much after the events. */
#define COUNTERS_LAG_NS (3 * NS_PER_S)

#define OBSERVE(report, what, ...)                                                  \
	((report)->observer.what ?                                                  \
		 (report)->observer.what((report)->observer.context, __VA_ARGS__) : \
		 (void)0)

static void on_slice(void *context, const struct slice *whole)
{
	struct report *report = context;
	struct slice slice = *whole;

	slice.start_ns = MAX(slice.start_ns, report->scope.from_ns);
	slice.end_ns = MIN(slice.end_ns, report->scope.to_ns);
	if (slice.start_ns >= slice.end_ns ||
	    !scope_passes(&report->scope, slice.engine, slice.request->process))
		return;
	usages_add_slice(&report->usages, &slice);
	/* Its length is measured, but not its place, and so not which side of the range's edge it was on. */
	if (slice.is_counted && report->scope.filter->from_ns + report->scope.filter->to_ns)
		usages_add_uncounted(&report->usages, slice.engine, slice.request,
				     MIN(slice.end_ns - slice.start_ns,
					 slice.start_ns - whole->start_ns + whole->end_ns -
						 slice.end_ns));
	OBSERVE(report, slice, &slice);
}

static void on_uncounted(void *context, const struct engine *engine, const struct request *request,
			 struct interval within, uint64_t length_ns)
{
	struct report *report = context;
	uint64_t start_ns = MAX(within.start_ns, report->scope.from_ns),
		 end_ns = MIN(within.end_ns, report->scope.to_ns);

	/* All of it may lie in the part that is in range. */
	if (start_ns < end_ns && scope_passes(&report->scope, engine, request->process))
		usages_add_uncounted(&report->usages, engine, request,
				     MIN(length_ns, end_ns - start_ns));
}

static void on_unplaced(void *context, const struct engine *engine, const struct request *request,
			uint64_t time_ns, uint64_t length_ns)
{
	struct report *report = context;

	if (time_ns - MIN(time_ns, length_ns) < report->scope.from_ns ||
	    time_ns > report->scope.to_ns ||
	    !scope_passes(&report->scope, engine, request->process))
		return;
	usages_add_unplaced(&report->usages, engine, request, length_ns);
	OBSERVE(report, unplaced, engine, request, time_ns, length_ns);
}

static void on_request(void *context, const struct request *request)
{
	uint64_t first_ns = MIN(request->submit_ns, MIN(request->start_ns, request->complete_ns));
	struct report *report = context;
	const struct scope *scope = &report->scope;

	if (report->spans.is_matching)
		span_matcher_add_request(&report->matcher, request);
	if (!scope_passes(scope, request->engine, request->process))
		return;
	if (request->submit_ns != NO_TIME &&
	    scope_overlaps(scope, request->submit_ns, request->complete_ns))
		OBSERVE(report, request, request);
	if (first_ns == NO_TIME || !scope_passes_time(scope, first_ns))
		return;
	usages_add_request(&report->usages, scope, request);
	trace_pl_add_request(&report->trace_pl, request);
}

static void on_wait(void *context, const struct wait *wait)
{
	struct report *report = context;

	if (!scope_passes(&report->scope, wait->engine, wait->process))
		return;
	if (scope_overlaps(&report->scope, wait->begin_ns, wait->end_ns))
		OBSERVE(report, wait, wait);
	if (!scope_passes_time(&report->scope, wait->begin_ns))
		return;
	slowest_waits_add(&report->waits, wait);
	blame_add(&report->blame, wait);
	usages_add_wait(&report->usages, wait);
}

static void on_reset(void *context, const struct request *request, uint64_t time_ns)
{
	struct report *report = context;

	if (!scope_passes_time(&report->scope, time_ns) ||
	    !scope_passes(&report->scope, request->engine, request->process))
		return;
	usages_add_reset(&report->usages, request);
	hangs_add(&report->hangs, report->timeline, request, time_ns);
}

static void on_batch(void *context, const struct span_batch *batch, const struct span_match *match)
{
	struct report *report = context;

	if (spans_add(&report->spans, &report->scope, batch, match))
		OBSERVE(report, batch, batch, match);
}

static void on_frame(void *context, const struct frame *frame)
{
	pacing_add(&((struct report *)context)->pacing, frame);
}

static void on_paced_frame(void *context, const struct paced_frame *paced)
{
	const struct frame *frame = &paced->frame;
	struct report *report = context;

	if (!report_filter_passes_process(report->scope.filter, frame->process) ||
	    !scope_passes_time(&report->scope,
			       frame->shown_ns == NO_TIME ? frame->present_ns : frame->shown_ns))
		return;
	presents_add(&report->presents, paced);
	OBSERVE(report, frame, paced);
}

static void on_flip(void *context, const struct screen *screen, uint64_t time_ns)
{
	struct report *report = context;

	if (scope_passes_time(&report->scope, time_ns))
		presents_add_flip(&report->presents, screen);
}

static void on_memory(void *context, const struct process *process, uint64_t begin_ns,
		      uint64_t end_ns, uint64_t bytes)
{
	OBSERVE((struct report *)context, memory, process, begin_ns, end_ns, bytes);
}

struct report *report_new(const struct report_filter *filter)
{
	struct report *report = xalloc(sizeof(*report));
	const struct timeline_observer observer = { on_slice,	 on_request, on_wait,
						    on_reset,	 report,     on_uncounted,
						    on_unplaced, on_frame,   on_flip };

	report->scope.filter = filter;
	report->scope.lineage = &report->process_table.lineage;
	report->usages.by_thread = filter->by == GROUP_BY_THREAD;
	report->ledger = (struct ledger){ &report->scope, &report->process_table, on_memory,
					  .context = report };
	report->scope.start_ns = report->trace_pl.first_submit_ns = NO_TIME;
	report->matcher = (struct span_matcher){ on_batch, .context = report };
	report->pacing.on_frame = on_paced_frame;
	report->pacing.context = report;
	report->pacing.delay_ns = COUNTERS_LAG_NS;
	report->timeline = timeline_new(&report->process_table, &observer);
	return report;
}

static void add_to_sections(struct report *report, const struct event *event)
{
	struct scope *scope = &report->scope;

	report->provenance.events++;
	coverage_see(&scope->coverage, event);
	if (I915_TRACE_BIT(event->id) & OBJECT_EVENTS) {
		const struct process *process = processes_get(&report->process_table, event);

		if (event->time_ns > scope->to_ns)
			return;
		objects_add(&report->objects, scope, event, process);
		ledger_advance(&report->ledger, event->time_ns);
		pressure_add(&report->pressure, &report->ledger, event, process);
		ledger_add_event(&report->ledger, event, process);
	} else if (event->id == I915_TRACE_SUBMIT) {
		pressure_add_submit(&report->pressure,
				    event_get(event, FIELD(PID)) ?: event_get(event, FIELD(TID)));
	} else if (event->id == I915_TRACE_PROCESS) {
		processes_add_lineage(&report->process_table, event);
	} else if (event->id == I915_TRACE_FREQUENCY) {
		frequency_add(&report->frequency, scope, event);
	}
}

/* From here on, the end of a buffer may have been missed. */
static void add_object_gap(struct report *report, const struct event *event)
{
	if (event->time_ns > report->scope.to_ns)
		return;
	ledger_advance(&report->ledger, event->time_ns);
	report->objects.gaps++;
	report->ledger.gaps += event->id == I915_TRACE_LOSS || report->ledger.buffers;
}

int report_add(struct report *report, const struct event *event, uint64_t seen)
{
	struct scope *scope = &report->scope;
	int ret;

	/* The timeline may tell of a reset at once, and so needs the start first. */
	if (event->id == I915_TRACE_RESET && scope->start_ns == NO_TIME)
		scope_begin(scope, event->time_ns);
	ret = timeline_add(report->timeline, event, seen | scope->coverage.mask);

	if (event->id == I915_TRACE_LOSS) {
		provenance_add_loss(&report->provenance, event);
		if (!event_has(event, FIELD(MISSED)) && scope->start_ns != NO_TIME)
			add_object_gap(report, event);
	}
	if (ret > 0 && scope->start_ns == NO_TIME)
		scope_begin(scope, event->time_ns);
	/* A frequency holds until the next change. A loss ahead of the first event has no place to be shown. */
	if ((I915_TRACE_BIT(event->id) & OBSERVED_EVENTS) && scope->start_ns != NO_TIME &&
	    scope_overlaps(scope, event->time_ns,
			   event->id == I915_TRACE_FREQUENCY ? NO_TIME : event->time_ns))
		OBSERVE(report, event, event);
	if (ret <= 0)
		return ret;

	scope->last_ns = MAX(scope->last_ns, event->time_ns);
	if (report->matcher.held)
		span_matcher_advance(&report->matcher, event->time_ns);

	if (event->id == I915_TRACE_MASK) {
		uint64_t mask = event->value[FIELD(EVENTS)];

		if ((mask ^ scope->coverage.mask) & EVENT_BIT(OBJECT_DESTROY))
			add_object_gap(report, event);
		coverage_set_mask(&scope->coverage, event->time_ns, mask);
	} else {
		scope->captured |= seen;
		add_to_sections(report, event);
	}
	return 0;
}

void report_add_batch(struct report *report, const struct span_batch *batch, bool is_alone)
{
	struct scope *scope = &report->scope;
	bool has_range = report_filter_has_range(scope->filter);

	if (is_alone &&
	    (scope->start_ns == NO_TIME || (batch->begin_ns < scope->start_ns && !has_range)))
		scope_begin(scope, batch->begin_ns);
	if (is_alone)
		scope->last_ns = MAX(scope->last_ns, batch->end_ns);

	if (report->spans.is_matching)
		span_matcher_add_batch(&report->matcher, batch);
	else
		on_batch(report, batch, NULL);
}

void report_add_counter(struct report *report, const struct counter_point *point)
{
	struct counter_point clipped = *point;
	const struct counter_row *row = counters_add(&report->counters, &report->scope, &clipped);

	report->scope.last_ns = MAX(report->scope.last_ns, point->time_ns);
	if (!strcmp(point->name, FREQUENCY_COUNTER))
		pacing_add_clock(&report->pacing,
				 (struct interval){ point->time_ns - point->period_ns,
						    point->time_ns },
				 point->value);
	if (row)
		OBSERVE(report, counter, row, &clipped);
}

void report_add_detail(struct report *report, const char *key, const char *value)
{
	report->spans.is_matching |= !strcmp(key, "spans");
	report->scope.firmware_schedules |= !strcmp(key, "submission") && !strcmp(value, "guc");
	report->scope.is_xes |= !strcmp(key, "driver") && !strcmp(value, "xe");
	if (!strcmp(key, "outsider"))
		span_matcher_exclude(&report->matcher, strtoull(value, NULL, 10));
	else if (!lineage_add_detail(&report->process_table.lineage, key, value))
		provenance_add_detail(&report->provenance, key, value);
}

/* Engines whose work we can follow were idle in a range that has none. */
static enum basis basis_outside_range(const struct report *report)
{
	const struct report_filter *filter = report->scope.filter;
	enum basis basis = BASIS_UNKNOWN;
	const struct engine *engine;

	if (!report_filter_has_range(filter))
		return BASIS_UNKNOWN;
	for (unsigned int i = 0; (engine = timeline_engine_at(report->timeline, i)); i++)
		if (engine->given_ns && report_filter_passes_engine(filter, engine->id))
			basis = MAX(basis, engine->basis);
	return basis;
}

static void end_input(struct report *report)
{
	struct provenance *provenance = &report->provenance;
	struct scope *scope = &report->scope;
	bool may_miss_ends;

	timeline_finish(report->timeline, scope->last_ns);
	pacing_advance(&report->pacing, NO_TIME);
	provenance->omissions = timeline_omissions(report->timeline);
	scope_finish(scope);
	if (scope->coverage.has_mask)
		timeline_set_bases(report->timeline, scope->captured);
	may_miss_ends = provenance->source.damaged_lines || provenance->late_events ||
			(scope->coverage.has_mask && scope->to_ns >= scope->last_ns &&
			 !(scope->coverage.mask & EVENT_BIT(OBJECT_DESTROY)));
	report->objects.gaps += may_miss_ends;
	ledger_finish(&report->ledger);
	report->ledger.gaps += may_miss_ends || provenance->source.damaged_places;
	span_matcher_advance(&report->matcher, NO_TIME);
	unseen_work_add(report);
	report->usages.basis_elsewhere = basis_outside_range(report);
	usages_finish(&report->usages, scope);
	if (grouping_merges(scope->filter->by))
		usages_group(&report->usages, scope->filter->by);
}

/* The order is that of the JSON's keys. */
static void describe(struct report *report)
{
	struct figure *figures = report->figures = figure_group(NULL, NULL);
	const struct scope *scope = &report->scope;

	provenance_describe(&report->provenance, scope, figures);
	usages_describe(&report->usages, scope, figures);
	frequency_describe(&report->frequency, scope, &report->counters,
			   report->usages.total.figures);
	trace_pl_describe(&report->trace_pl, &report->usages, scope, figures);
	slowest_waits_describe(&report->waits, &report->usages.total.waits, scope, figures);
	blame_describe(&report->blame, figures);
	hangs_describe(&report->hangs, figures);
	presents_describe(&report->presents, scope, figures);
	objects_describe(&report->objects, scope, figures);
	memory_describe(&report->ledger, &report->pressure,
			report->ledger.gaps || report->objects.has_nameless, figures);
	spans_describe(&report->spans, &report->presents, report->provenance.source.unpaired_marks,
		       figures);
	provenance_describe_details(&report->provenance, figures);
	counters_describe(&report->counters, figures);
	cross_check_describe(report);
	findings_describe(report);
	notes_describe(report);
}

int report_finish(struct report *report)
{
	const struct report_filter *filter = report->scope.filter;
	int err;

	end_input(report);
	describe(report);
	if (!report->provenance.events && !report->spans.batches_seen &&
	    !report->provenance.detail_count)
		return fail(
			ENODATA,
			"the capture has no i915 events\nCapture while something uses the GPU.");
	if (MIN(report->scope.last_ns, report->scope.to_ns) < report->scope.from_ns)
		return fail(ERANGE, "--from is past the end of the capture, which is %.3f s long",
			    (double)(report->scope.last_ns - report->scope.start_ns) / NS_PER_S);
	err = report_filter_check(filter, report->timeline, &report->process_table,
				  report->counters.chosen_processes);
	if (!err && filter->processes.count && *filter->wanted_engines &&
	    !report->usages.engine_count && !report_filter_has_range(filter))
		return fail(ENOENT,
			    "the capture has nothing of that process on the engine %s\n"
			    "To see which engines it used, leave out --engine.",
			    filter->wanted_engines);
	return err;
}

void report_free(struct report *report)
{
	report->observer = (struct report_observer){ 0 };
	if (!report->figures)
		end_input(report);
	figure_free(report->figures);
	slowest_waits_free(&report->waits);
	blame_free(&report->blame);
	presents_free(&report->presents);
	pacing_free(&report->pacing);
	span_matcher_free(&report->matcher);
	hash_free(report->counters.rows, free);
	usages_free(&report->usages);
	objects_free(&report->objects);
	pressure_free(&report->pressure);
	ledger_free(&report->ledger);
	spans_free(&report->spans);
	timeline_free(report->timeline);
	processes_free(&report->process_table);
	free(report);
}
