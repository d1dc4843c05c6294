// SPDX-License-Identifier: MIT
#include "analysis/spans.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "analysis/frames/hitch_explanation.h"
#include "analysis/ranking.h"

const struct column span_columns[] = {
	{ "name", "", -24, "", NULL },
	{ "count", "count", 8, "count", NULL },
	{ "total_ns", "total", 8, "total", NULL },
	{ "self_ns", "self", 8, "self", NULL },
	{ "p50_ns", "p50", 8, "p50", NULL },
	{ "p95_ns", "p95", .width = 8 },
	{ "p99_ns", .page_heading = "p99" },
	{ "max_ns", "max", 8, "max", NULL },
	{ 0 },
};

const struct column stall_columns[] = {
	{ "reason", .page_heading = "" },	   { "count", "", 7, "count", NULL },
	{ "total_ns", "total", 8, "total", NULL }, { "max_ns", "max", 8, "max", NULL },
	{ "reason", .heading = "reason" },	   { 0 },
};

const struct column stretch_columns[] = {
	{ "_label", .page_heading = "" },
	{ "gpu_ns", .page_heading = "GPU time" },
	{ "top_span", .page_heading = "mostly in" },
	{ "time_ns", .page_heading = "", .link_length = "gpu_ns" },
	{ 0 },
};

const struct column mesa_frame_columns[] = {
	{ "_label", .page_heading = "" },
	{ "interval_ns", .page_heading = "from end to end" },
	{ "gpu_ns", .page_heading = "GPU time" },
	{ "top_span", .page_heading = "mostly in" },
	{ "cause", .page_heading = "cause of its hitch" },
	{ "time_ns", .page_heading = "", .link_length = "gpu_ns" },
	{ 0 },
};

enum {
	BATCH_SHARE,
	FRAME_SHARE
};

static struct span_row *get_row(struct spans *spans, struct span_row **table, const char *name)
{
	struct span_row *row = hash_find(*table, hash_text(name));

	if (!row && HASH_COUNT(*table) >= SPAN_NAMES_MAX) {
		spans->overflowed = true;
		name = "(others)";
		row = hash_find(*table, hash_text(name));
	}
	if (!row) {
		row = xalloc(sizeof(*row));
		row->key = hash_text(name);
		snprintf(row->name, sizeof(row->name), "%s", name);
		hash_add(*table, row);
	}
	return row;
}

/* Mesa prints the flags, " : " and the reason, or has a parameter for it. */
static const char *reason_of(const struct span *stall)
{
	const char *reason = param_find(stall->params, "reason") ?:
				     param_find(stall->params, "reason1");
	const char *text = param_find(stall->params, "unstructured");

	if (!reason && text)
		reason = strstr(text, ": ") ? strstr(text, ": ") + 2 : text;
	return reason && *reason ? reason : "unknown";
}

static void add_share(struct stretches *stretches, struct span_row *row, struct share *share,
		      uint64_t self_ns)
{
	if (share->serial != stretches->gpu.count)
		*share = (struct share){ stretches->gpu.count, 0 };
	share->self_ns += self_ns;
	if (share->self_ns > stretches->open.most_ns) {
		stretches->open.most = row;
		stretches->open.most_ns = share->self_ns;
	}
}

static void add_span(struct spans *spans, const struct span *span)
{
	struct span_row *row = get_row(spans, span->is_instant ? &spans->instants : &spans->names,
				       span->name);
	uint64_t duration_ns = span->end_ns - span->begin_ns;

	histogram_add(&row->durations, duration_ns, false);
	if (span->is_instant)
		return;
	if (!strcmp(span->name, "stall"))
		histogram_add(&get_row(spans, &spans->stalls, reason_of(span))->durations,
			      duration_ns, false);

	if (__builtin_add_overflow(row->self_ns, span->self_ns, &row->self_ns))
		row->self_ns = NO_TIME;
	if (span->self_ns != NO_TIME) {
		add_share(&spans->batches, row, &row->shares[BATCH_SHARE], span->self_ns);
		add_share(&spans->frames, row, &row->shares[FRAME_SHARE], span->self_ns);
	}
}

static uint64_t slowness_of(const struct stretch *stretch)
{
	return stretch->interval_ns ?: stretch->gpu_ns;
}

static void close_stretch(struct stretches *stretches, uint64_t gpu_ns)
{
	stretches->open.gpu_ns = gpu_ns;
	histogram_add(&stretches->gpu, gpu_ns, false);
	ranking_offer(stretches->slowest, stretches->slowest_count, &stretches->open, slowness_of);
}

static void close_frame(struct spans *spans)
{
	uint64_t last_end_ns = spans->last_frame_end_ns;

	spans->last_frame_end_ns = spans->frame_end_ns;
	if (!spans->frame_is_open)
		return;

	if (last_end_ns && spans->frame_end_ns > last_end_ns) {
		spans->frames.open.interval_ns = spans->frame_end_ns - last_end_ns;
		histogram_add(&spans->frame_intervals, spans->frames.open.interval_ns, false);
	}
	close_stretch(&spans->frames, spans->frame_busy.total_ns);
	busy_free(&spans->frame_busy);
	spans->frame_busy = (struct busy){ 0 };
	spans->frame_end_ns = 0;
	spans->frame_is_open = false;
}

/* A batch with no request has no process or engine to be chosen by. */
static bool is_selected(const struct scope *scope, const struct span_batch *batch,
			const struct span_match *match)
{
	return scope_passes_time(scope, batch->begin_ns) &&
	       (match ? scope_passes(scope, match->engine, match->process) :
			!scope->filter->processes.count && !*scope->filter->wanted_engines);
}

bool spans_add(struct spans *spans, const struct scope *scope, const struct span_batch *batch,
	       const struct span_match *match)
{
	spans->batches_seen++;
	if (batch->starts_frame) {
		spans->frames_seen++;
		close_frame(spans);
	}
	if (!is_selected(scope, batch, match))
		return false;
	if (match) {
		spans->matched_batches++;
		spans->worst_excess_ns = MAX(spans->worst_excess_ns,
					     span_match_excess_ns(match, batch));
	}

	spans->batches.open = (struct stretch){ batch->number, .begin_ns = batch->begin_ns };
	if (!spans->frame_is_open)
		spans->frames.open = (struct stretch){ batch->frame, .begin_ns = batch->begin_ns };
	spans->frame_is_open = true;
	if (match) {
		struct stretch *frame = &spans->frames.open;

		frame->process = match->process;
		frame->first_serial = MIN(frame->first_serial ?: match->serial, match->serial);
		frame->last_serial = MAX(frame->last_serial, match->serial);
	}
	spans->frame_end_ns = MAX(spans->frame_end_ns, batch->end_ns);
	busy_add(&spans->frame_busy, batch->begin_ns, batch->end_ns);

	for (size_t i = 0; i < batch->count; i++)
		add_span(spans, &batch->spans[i]);
	close_stretch(&spans->batches, batch->end_ns - batch->begin_ns);
	return true;
}

static int longest_first(const struct span_row *a, const struct span_row *b)
{
	return COMPARE(b->durations.sum, a->durations.sum) ?: strcmp(a->name, b->name);
}

static void describe_rows(struct figure *list, struct span_row **table, const char *name_key,
			  bool with_times, bool with_self)
{
	HASH_SORT(*table, longest_first);
	for (const struct span_row *span = *table; span; span = span->hh.next) {
		struct figure *row = figure_group(list, NULL);

		figure_text(row, name_key, span->name);
		figure_number(row, "count", span->durations.count, BASIS_MEASURED);
		if (with_times) {
			figure_number(row, "total_ns", span->durations.sum, BASIS_MEASURED);
			figure_percentiles(row, &span->durations);
		}
		if (with_self)
			figure_number(row, "self_ns", span->self_ns,
				      measured_if(span->self_ns != NO_TIME));
	}
}

static void describe_pace(struct figure *row, const struct stretch *frame,
			  const struct presents *presents)
{
	const struct paced_frame *hitch = presents_find_hitch(presents, frame->process,
							      frame->first_serial,
							      frame->last_serial);

	figure_number(row, "interval_ns", frame->interval_ns, measured_if(frame->interval_ns));
	figure_text(row, "cause", hitch ? hitch_cause(hitch) : NULL);
	figure_text(row, "hitch", hitch ? hitch_explanation(hitch).text : NULL);
}

static void describe_stretches(struct figure *group, const char *kind,
			       const struct stretches *stretches, const struct histogram *intervals,
			       const struct presents *presents, bool is_known)
{
	struct figure *list;

	group->basis = measured_if(is_known);
	if (!is_known)
		return;
	figure_number(group, "count", stretches->gpu.count, BASIS_MEASURED);
	figure_distribution(group, "gpu", &stretches->gpu, true);
	if (intervals)
		figure_distribution(group, "interval", intervals, true);

	list = figure_list(group, "slowest");
	for (size_t i = 0; i < stretches->slowest_count; i++) {
		const struct stretch *stretch = &stretches->slowest[i];
		struct figure *row = figure_group(list, NULL);
		char label[32];

		snprintf(label, sizeof(label), "%s %" PRIu64, kind, stretch->number);
		figure_text(row, "_label", label);
		figure_number(row, "number", stretch->number, BASIS_MEASURED);
		figure_number(row, "time_ns", stretch->begin_ns, BASIS_MEASURED);
		figure_number(row, "gpu_ns", stretch->gpu_ns, BASIS_MEASURED);
		figure_text(row, "top_span", stretch->most ? stretch->most->name : NULL);
		figure_number(row, "top_self_ns", stretch->most_ns, measured_if(stretch->most));
		if (intervals)
			describe_pace(row, stretch, presents);
	}
}

void spans_describe(struct spans *spans, const struct presents *presents, uint64_t unpaired,
		    struct figure *report)
{
	close_frame(spans);
	describe_rows(figure_list(report, "spans"), &spans->names, "name", true, true);
	describe_rows(figure_list(report, "instants"), &spans->instants, "name", false, false);
	describe_rows(figure_list(report, "stalls"), &spans->stalls, "reason", true, false);
	describe_stretches(figure_group(report, "batches"), "batch", &spans->batches, NULL, NULL,
			   spans->batches_seen);
	/* A program that never ends a frame still has a frame 0, so one alone does not count. */
	describe_stretches(figure_group(report, "frames"), "frame", &spans->frames,
			   &spans->frame_intervals, presents, spans->frames_seen > 1);
	figure_number(report, "tied_batches", spans->matched_batches,
		      measured_if(spans->is_matching));
	figure_number(report, "tie_excess_max_ns", spans->worst_excess_ns,
		      measured_if(spans->matched_batches));
	figure_number(report, "unpaired_spans", unpaired, measured_if(spans->batches_seen));
}

static void free_row(struct span_row *row)
{
	histogram_free(&row->durations);
	free(row);
}

void spans_free(struct spans *spans)
{
	hash_free(spans->names, free_row);
	hash_free(spans->instants, free_row);
	hash_free(spans->stalls, free_row);
	histogram_free(&spans->batches.gpu);
	histogram_free(&spans->frames.gpu);
	histogram_free(&spans->frame_intervals);
	busy_free(&spans->frame_busy);
}
