// SPDX-License-Identifier: MIT
#include "output/report_spans.h"

#include <inttypes.h>

#include "output/distribution.h"
#include "base/phrase.h"

#define MOST_ROWS    20
#define MOST_SLOWEST 5

#define SPAN_ROW  "%-24s %8s %8s %8s %8s %8s %8s\n"
#define STALL_ROW "%7s %8s %8s  %s\n"

static void print_row(struct writer *writer, const char *name, const struct histogram *times,
		      uint64_t self_ns)
{
	writer_printf(writer, SPAN_ROW, name, phrase_count(times->count, true).text,
		      phrase_duration(times->sum).text,
		      self_ns == NO_TIME ? phrase_unknown.text : phrase_duration(self_ns).text,
		      phrase_percentile(times, 50).text, phrase_percentile(times, 95).text,
		      phrase_percentile(times, 100).text);
}

static void print_rest(struct writer *writer, const struct span_row *table)
{
	if (HASH_COUNT(table) > MOST_ROWS)
		writer_printf(writer, "and %u more; --format json has them all\n",
			      HASH_COUNT(table) - MOST_ROWS);
}

static void print_slowest(struct writer *writer, const struct report *report,
			  const struct stretches *stretches, const char *kind, const char *kinds)
{
	writer_printf(writer, "\nSlowest %s\n", kinds);
	for (size_t i = 0; i < MIN(stretches->slowest_count, MOST_SLOWEST); i++) {
		const struct stretch *stretch = &stretches->slowest[i];

		writer_printf(writer, "%8.3f s  %s %" PRIu64 " took %s",
			      (double)(int64_t)(stretch->begin_ns - report->start_ns) / NS_PER_S,
			      kind, stretch->number, phrase_duration(stretch->gpu_ns).text);
		if (stretch->most)
			writer_printf(writer, ", %s of it in %s",
				      phrase_duration(stretch->most_ns).text,
				      phrase_text(stretch->most->name).text);
		writer_printf(writer, "\n");
	}
}

static void print_stalls(struct writer *writer, const struct span_row *stalls)
{
	const struct span_row *row = stalls;

	writer_printf(writer, "\n" STALL_ROW, "Stalls", "total", "max", "reason");
	for (int i = 0; row && i < MOST_ROWS; i++, row = row->hh.next)
		writer_printf(writer, STALL_ROW, phrase_count(row->durations.count, true).text,
			      phrase_duration(row->durations.sum).text,
			      phrase_duration(row->durations.max).text,
			      phrase_text(row->name).text);
	print_rest(writer, stalls);
}

void spans_print_text(const struct report *report, struct writer *writer)
{
	const struct spans *spans = &report->spans;
	const struct histogram *intervals = &spans->frame_intervals, *frames = &spans->frames.gpu;
	const struct span_row *row = spans->names;

	if (!spans->batches.gpu.count)
		return;

	writer_printf(writer, "\n" SPAN_ROW, "GPU time in spans", "count", "total", "self", "p50",
		      "p95", "max");
	for (int i = 0; row && i < MOST_ROWS; i++, row = row->hh.next)
		print_row(writer, phrase_text(row->name).text, &row->durations, row->self_ns);
	print_rest(writer, spans->names);

	if (spans_have_frames(spans)) {
		writer_printf(writer, "\nFrames\n");
		print_row(writer, "GPU time", frames, NO_TIME);
		if (intervals->count)
			print_row(writer, "from end to end", intervals, NO_TIME);
		print_slowest(writer, report, &spans->frames, "frame", "frames");
	} else {
		print_slowest(writer, report, &spans->batches, "batch", "batches");
	}
	if (spans->stalls)
		print_stalls(writer, spans->stalls);
}

enum row_keys {
	WITH_COUNT,
	WITH_TIMES,
	WITH_SELF
};

static void json_rows(yajl_gen json, const char *key, const struct span_row *row,
		      const char *name_key, enum row_keys keys)
{
	json_begin_array(json, key);
	for (; row; row = row->hh.next) {
		json_begin_object(json, NULL);
		json_string(json, name_key, row->name);
		json_integer(json, "count", row->durations.count);
		if (keys >= WITH_TIMES) {
			json_integer(json, "total_ns", row->durations.sum);
			json_percentiles(json, &row->durations);
		}
		if (keys >= WITH_SELF)
			json_optional(json, "self_ns", row->self_ns, row->self_ns != NO_TIME);
		yajl_gen_map_close(json);
	}
	yajl_gen_array_close(json);
}

static void json_stretches(yajl_gen json, const char *key, const struct stretches *stretches,
			   const struct histogram *intervals, bool known)
{
	if (!known) {
		json_null(json, key);
		return;
	}

	json_begin_object(json, key);
	json_integer(json, "count", stretches->gpu.count);
	json_distribution(json, "gpu", &stretches->gpu, true);
	if (intervals)
		json_distribution(json, "interval", intervals, true);
	json_begin_array(json, "slowest");
	for (const struct stretch *stretch = stretches->slowest;
	     stretch < stretches->slowest + stretches->slowest_count; stretch++) {
		json_begin_object(json, NULL);
		json_integer(json, "number", stretch->number);
		json_integer(json, "time_ns", stretch->begin_ns);
		json_integer(json, "gpu_ns", stretch->gpu_ns);
		json_string(json, "top_span", stretch->most ? stretch->most->name : NULL);
		json_optional(json, "top_self_ns", stretch->most_ns, stretch->most);
		yajl_gen_map_close(json);
	}
	yajl_gen_array_close(json);
	yajl_gen_map_close(json);
}

void spans_print_json(const struct report *report, yajl_gen json)
{
	const struct spans *spans = &report->spans;

	json_rows(json, "spans", spans->names, "name", WITH_SELF);
	json_rows(json, "instants", spans->instants, "name", WITH_COUNT);
	json_rows(json, "stalls", spans->stalls, "reason", WITH_TIMES);
	json_stretches(json, "batches", &spans->batches, NULL, spans->batches_seen);
	json_stretches(json, "frames", &spans->frames, &spans->frame_intervals,
		       spans_have_frames(spans));
	json_optional(json, "tied_batches", report->tied_batches, report->ties_batches);
	json_optional(json, "tie_excess_max_ns", report->worst_excess_ns, report->tied_batches);
	json_optional(json, "unpaired_spans", report->unpaired_marks, spans->batches_seen);
}
