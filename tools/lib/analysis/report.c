// SPDX-License-Identifier: MIT
#include "analysis/ranking.h"
#include "analysis/report_private.h"

#include <errno.h>
#include <math.h>

#include "base/error.h"

static bool overlaps(const struct report *report, uint64_t begin_ns, uint64_t end_ns)
{
	return end_ns >= report->from_ns && begin_ns <= report->to_ns;
}

struct engine_usage *report_engine(struct report *report, const struct engine *engine)
{
	struct engine_usage **usage = &report->engines[engine->index];

	if (!*usage) {
		*usage = xalloc(sizeof(**usage));
		(*usage)->engine = engine;
	}
	return *usage;
}

struct process_usage *report_process(struct report *report, const struct process *process)
{
	size_t index = process ? process->index + 1 : 0;

	report->processes = xextend(report->processes, &report->process_count, index,
				    sizeof(void *));
	if (!report->processes[index]) {
		report->processes[index] = xalloc(sizeof(**report->processes));
		report->processes[index]->process = process;
	}
	return report->processes[index];
}

struct device_usage *report_device(struct report *report, uint32_t device)
{
	struct device_usage *usage = report->devices;

	while (usage < report->devices + report->device_count && usage->device != device)
		usage++;
	report->device_count += usage == report->devices + report->device_count;
	usage->device = device;
	return usage;
}

static struct engine_share *of_share(struct process_usage *usage, const struct engine *engine)
{
	for (size_t i = 0; i < usage->share_count; i++)
		if (usage->shares[i].engine == engine)
			return &usage->shares[i];

	usage->shares = xgrow(usage->shares, usage->share_count + 1, sizeof(*usage->shares));
	usage->shares[usage->share_count] = (struct engine_share){ engine, 0 };
	return &usage->shares[usage->share_count++];
}

static void on_slice(void *context, const struct slice *slice)
{
	struct report *report = context;
	uint64_t start = MAX(slice->start_ns, report->from_ns),
		 end = MIN(slice->end_ns, report->to_ns);
	struct process_usage *process;
	struct usage *engine;

	if (start >= end || !report_passes_engine(report, slice->engine) ||
	    !report_passes_process(report, slice->request->process))
		return;

	engine = &report_engine(report, slice->engine)->usage;
	process = report_process(report, slice->request->process);
	engine->busy_basis = MIN(engine->busy_basis ?: BASIS_MEASURED,
				 slice->engine->basis ?: BASIS_MEASURED);
	of_share(process, slice->engine)->busy_ns += end - start;
	busy_add(&engine->busy, start, end);
	busy_add(&process->usage.busy, start, end);
	busy_add(&report_device(report, slice->engine->device)->busy, start, end);
	busy_add(&report->total.busy, start, end);
	if (report->observer.slice)
		report->observer.slice(report->observer.context,
				       &(struct slice){ slice->engine, slice->request, start,
							end });
}

static void count_request(const struct report *report, struct usage *usage,
			  const struct request *request)
{
	usage->preemptions += request->preemptions;
	if (request->submit_ns == NO_TIME)
		return;

	usage->requests++;
	usage->blind_requests += report->coverage.has_mask && !request->engine->basis;
	if (request->is_open)
		histogram_add(&usage->unfinished, report->last_ns - request->submit_ns, true);
	if (request->start_basis != BASIS_UNKNOWN && request->start_ns >= request->submit_ns)
		histogram_add(&usage->queue, request->start_ns - request->submit_ns,
			      request->start_basis == BASIS_INFERRED);
	if (request->run_basis != BASIS_UNKNOWN)
		histogram_add(&usage->run, request->run_ns, request->run_basis == BASIS_INFERRED);
	if (request->complete_basis != BASIS_UNKNOWN && request->complete_ns >= request->submit_ns)
		histogram_add(&usage->latency, request->complete_ns - request->submit_ns,
			      request->complete_basis == BASIS_INFERRED);
}

/* Without "in" and "out", the inferred start and the completion stand in for them. */
static void count_classic(struct report *report, struct classic_sums *sums,
			  const struct request *request)
{
	bool measured = request->engine->basis == BASIS_MEASURED;
	uint64_t in = measured && request->first_handover_ns != NO_TIME ?
			      request->first_handover_ns :
			      request->start_ns;
	uint64_t out = request->left_ns != NO_TIME ? request->left_ns : request->complete_ns;

	report->first_submit_ns = MIN(report->first_submit_ns, request->submit_ns);
	if (request->start_ns == NO_TIME || !(in <= out && out != NO_TIME))
		return;

	report->last_out_ns = MAX(report->last_out_ns, out);
	sums->batches++;
	sums->to_complete_ns += MAX(MIN(request->complete_ns, out), in) - in;
	sums->to_out_ns += out - in;
	sums->busy_ns += !measured ? request->run_ns : request->has_own_out ? out - in : 0;
	if (request->submit_ns <= request->ready_ns && request->ready_ns <= in) {
		sums->readied++;
		sums->queued_ns += request->ready_ns - request->submit_ns;
		sums->runnable_ns += in - request->ready_ns;
	}
}

static void on_request(void *context, const struct request *request)
{
	struct report *report = context;
	uint64_t first_ns = MIN(request->submit_ns, MIN(request->start_ns, request->complete_ns));
	struct process_usage *process;
	struct engine_usage *engine;

	if (report->ties_batches)
		ties_add_request(&report->ties, request);
	if (!report_passes_engine(report, request->engine) ||
	    !report_passes_process(report, request->process))
		return;
	if (report->observer.request && request->submit_ns != NO_TIME &&
	    overlaps(report, request->submit_ns, request->complete_ns))
		report->observer.request(report->observer.context, request);
	if (first_ns == NO_TIME || !report_passes_time(report, first_ns))
		return;

	engine = report_engine(report, request->engine);
	process = report_process(report, request->process);
	of_share(process, request->engine);
	count_request(report, &engine->usage, request);
	count_request(report, &process->usage, request);
	count_request(report, &report->total, request);
	count_classic(report, &engine->classic, request);
}

static uint64_t length_of(const struct wait *wait)
{
	return wait->end_ns - wait->begin_ns;
}

static void on_wait(void *context, const struct wait *wait)
{
	struct report *report = context;

	if (!report_passes_engine(report, wait->engine) ||
	    !report_passes_process(report, wait->process))
		return;
	if (report->observer.wait && overlaps(report, wait->begin_ns, wait->end_ns))
		report->observer.wait(report->observer.context, wait);
	if (!report_passes_time(report, wait->begin_ns))
		return;

	ranking_offer(report->slowest, report->slowest_count, wait, length_of);
	report->unfinished_waits += wait->unfinished;
	if (wait->unfinished || wait->began_earlier)
		return;
	histogram_add(&report_engine(report, wait->engine)->usage.waits, length_of(wait), false);
	histogram_add(&report_process(report, wait->process)->usage.waits, length_of(wait), false);
	histogram_add(&report->total.waits, length_of(wait), false);
}

static void on_reset(void *context, const struct request *request, uint64_t time_ns)
{
	struct report *report = context;

	if (!report_passes_time(report, time_ns) ||
	    !report_passes_engine(report, request->engine) ||
	    !report_passes_process(report, request->process))
		return;
	if (!request->guilty) {
		report->innocent_resets++;
		return;
	}
	report_engine(report, request->engine)->usage.resets++;
	report_process(report, request->process)->usage.resets++;
	report->total.resets++;
}

struct report *report_new(const struct report_filter *filter)
{
	struct report *report = xalloc(sizeof(*report));
	const struct timeline_observer observer = { on_slice, on_request, on_wait, on_reset,
						    report };

	report->filter = filter;
	report->ties = (struct ties){ report_take_batch, .context = report };
	report->start_ns = report->first_submit_ns = NO_TIME;
	report->timeline = timeline_new(&report->process_table, &observer);
	return report;
}

/* A frequency holds from one change to the next, so nothing is known before the first. */
static void advance_frequency(struct report *report, uint64_t time_ns)
{
	struct frequency *frequency = &report->frequency;
	uint64_t start = MAX(frequency->last_ns, report->from_ns),
		 end = MIN(time_ns, report->to_ns);

	if (frequency->changes && start <= end) {
		frequency->known_ns += end - start;
		frequency->mhz_ns += (double)frequency->last_mhz * (double)(end - start);
		frequency->min_mhz = frequency->max_mhz ?
					     MIN(frequency->min_mhz, frequency->last_mhz) :
					     frequency->last_mhz;
		frequency->max_mhz = MAX(frequency->max_mhz, frequency->last_mhz);
	}
	frequency->last_ns = time_ns;
}

static void add_loss(struct report *report, const struct event *event)
{
	if (event_has(event, FIELD(MISSED)))
		report->missed_probes += event_get(event, FIELD(LOST));
	else if (report->start_ns != NO_TIME && event->time_ns <= report->to_ns)
		report->objects.gaps++;
	report->lost_events += event_get(event, FIELD(LOST));
	report->uncounted_gaps += !event_has(event, FIELD(LOST));
}

static void add_mask(struct report *report, const struct event *event)
{
	uint64_t mask = event->value[FIELD(EVENTS)];

	if (((mask ^ report->coverage.mask) & EVENT_BIT(OBJECT_DESTROY)) &&
	    event->time_ns <= report->to_ns)
		report->objects.gaps++;
	coverage_set_mask(&report->coverage, event->time_ns, mask);
}

static void add_object_event(struct report *report, const struct event *event)
{
	const struct report_filter *filter = report->filter;
	const struct process *process = processes_get(&report->process_table, event);

	if (event->time_ns <= report->to_ns)
		objects_add(&report->objects, event, process,
			    report_passes_time(report, event->time_ns) &&
				    report_passes_process(report, process),
			    filter->processes.count);
}

void report_begin(struct report *report, uint64_t time_ns)
{
	const struct report_filter *filter = report->filter;

	report->start_ns = time_ns;
	if (__builtin_add_overflow(time_ns, filter->from_ns, &report->from_ns))
		report->from_ns = NO_TIME;
	if (!filter->to_ns || __builtin_add_overflow(time_ns, filter->to_ns, &report->to_ns))
		report->to_ns = NO_TIME;
	report->coverage.start_ns = time_ns;
	report->coverage.from_ns = report->from_ns;
	report->coverage.to_ns = report->to_ns;
}

/* A frequency holds until the next. A loss ahead of the first event has no place to be shown. */
static void observe(const struct report *report, const struct event *event)
{
	if (report->observer.event && (I915_TRACE_BIT(event->id) & OBSERVED_EVENTS) &&
	    report->start_ns != NO_TIME &&
	    overlaps(report, event->time_ns,
		     event->id == I915_TRACE_FREQUENCY ? NO_TIME : event->time_ns))
		report->observer.event(report->observer.context, event);
}

int report_add(struct report *report, const struct event *event, uint64_t seen)
{
	int ret;

	/* The timeline may tell of a reset at once, and so needs the start first. */
	if (event->id == I915_TRACE_RESET && report->start_ns == NO_TIME)
		report_begin(report, event->time_ns);
	ret = timeline_add(report->timeline, event, seen | report->coverage.mask);

	if (event->id == I915_TRACE_LOSS)
		add_loss(report, event);
	if (ret > 0 && report->start_ns == NO_TIME)
		report_begin(report, event->time_ns);
	observe(report, event);
	if (ret <= 0)
		return ret;

	report->last_ns = MAX(report->last_ns, event->time_ns);
	if (report->ties.held)
		ties_advance(&report->ties, event->time_ns);

	if (event->id == I915_TRACE_MASK) {
		add_mask(report, event);
		return 0;
	}
	report->events++;
	report->captured |= seen;
	coverage_see(&report->coverage, event);

	if (I915_TRACE_BIT(event->id) & OBJECT_EVENTS) {
		add_object_event(report, event);
	} else if (event->id == I915_TRACE_FREQUENCY) {
		advance_frequency(report, event->time_ns);
		report->frequency.last_mhz = event->value[FIELD(MHZ)];
		report->frequency.changes++;
	}
	return 0;
}

static void settle_coverage(struct report *report)
{
	const struct coverage *coverage = &report->coverage;

	report->execution_ns = report->duration_ns;
	if (!coverage->has_mask)
		return;
	coverage_finish(&report->coverage, report->last_ns);
	report->captured = coverage->captured;
	report->execution_ns = coverage->execution_ns ?: report->duration_ns;
	timeline_set_bases(report->timeline, report->captured);
}

static void settle_objects(struct report *report)
{
	const struct coverage *coverage = &report->coverage;

	report->objects.gaps += report->damaged_lines || report->late_events ||
				(coverage->has_mask && report->to_ns >= report->last_ns &&
				 !(coverage->mask & EVENT_BIT(OBJECT_DESTROY)));
	objects_finish(&report->objects);
}

static void wind_up(struct report *report)
{
	if (report->is_arranged)
		return;
	report->is_arranged = true;
	report->duration_ns = MAX(MIN(report->last_ns, report->to_ns), report->from_ns) -
			      report->from_ns;

	timeline_finish(report->timeline, report->last_ns);
	report->omissions = timeline_omissions(report->timeline);
	settle_coverage(report);
	settle_objects(report);
	ties_advance(&report->ties, NO_TIME);
	advance_frequency(report, report->last_ns);
	report_take_counters(report);
	report_arrange(report);
	spans_finish(&report->spans);
}

int report_finish(struct report *report)
{
	const struct report_filter *filter = report->filter;
	int err;

	wind_up(report);
	if (!report->events && report->has_xe)
		return fail(ENODATA, "the capture " IS_FROM_XE);
	if (!report->events && !report->spans.batches_seen && !report->detail_count)
		return fail(
			ENODATA,
			"the capture has no i915 events\nCapture while something uses the GPU.");
	if (MIN(report->last_ns, report->to_ns) < report->from_ns)
		return fail(ERANGE, "--from is past the end of the capture, which is %.3f s long",
			    (double)(report->last_ns - report->start_ns) / NS_PER_S);
	err = report_filter_check(filter, report->timeline, &report->process_table,
				  report->chosen_processes);
	if (!err && filter->processes.count && *filter->wanted_engines && !report->engine_count &&
	    !filter->from_ns && !filter->to_ns)
		return fail(ENOENT,
			    "the capture has nothing of that process on the engine %s\n"
			    "To see which engines it used, leave out --engine.",
			    filter->wanted_engines);
	return err;
}

void report_free(struct report *report)
{
	report->observer = (struct report_observer){ 0 };
	wind_up(report);
	ties_free(&report->ties);
	hash_free(report->counters, free);
	report_free_lists(report);
	objects_free(&report->objects);
	spans_free(&report->spans);
	timeline_free(report->timeline);
	processes_free(&report->process_table);
	free(report);
}

double report_percent(const struct report *report, uint64_t time_ns, enum basis basis)
{
	if (basis == BASIS_UNKNOWN || !report->execution_ns)
		return NAN;
	return 100.0 * (double)time_ns / (double)report->execution_ns;
}
