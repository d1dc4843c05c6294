// SPDX-License-Identifier: MIT
/* The report for people: 80 columns, with who and what is slow on the first screen. */
#include <inttypes.h>
#include <math.h>
#include <stdio.h>

#include "base/phrase.h"
#include "output/report.h"
#include "output/report_spans.h"

#define WIDTH	       80
#define NAME_WIDTH     27
#define TOP_PROCESSES  5
#define TOP_WAITS      5
#define MOST_PROCESSES 20

static struct phrase busy_of(const struct report *report, uint64_t busy_ns, enum basis basis)
{
	double percent = report_percent(report, busy_ns, basis);
	struct phrase phrase;

	snprintf(phrase.text, sizeof(phrase.text), "%.1f%%", percent);
	return isnan(percent) ? phrase_unknown : phrase_marked(phrase, basis == BASIS_INFERRED);
}

/* Fills lines up to WIDTH, the first after @lead and the others under it. */
static void print_wrapped(struct writer *writer, const char *lead, const char *text)
{
	int indent = (int)strlen(lead), room = WIDTH - indent;

	for (; *text; lead = "") {
		const char *space = strlen(text) > (size_t)room ? memrchr(text, ' ', room + 1) :
								  NULL;
		int length = (int)(space ? space - text : (long)strlen(text));

		writer_printf(writer, "%*s%.*s\n", indent, lead, length, text);
		text += length + !!space;
	}
}

static void print_heading(struct writer *writer, const struct report *report)
{
	const struct frequency *frequency = &report->frequency;
	const struct usage *total = &report->total;
	struct filter_text filter = report_filter_describe(report->filter);

	writer_printf(writer, "%s of %s. ~ is inferred, - unknown, the rest measured.\n",
		      phrase_duration(report->duration_ns).text,
		      report->simulated ? "SIMULATED GPU" : "capture");
	if (*filter.text)
		print_wrapped(writer, "FILTERED: ", filter.text);
	if (report_is_incomplete(report))
		writer_printf(writer, "The capture is INCOMPLETE; see the notes at the end.\n");
	if (report_detail(report, "command"))
		writer_printf(writer, "Command: %.71s\n",
			      phrase_text(report_detail(report, "command")).text);
	if (report_exit_status(report) >= 0)
		writer_printf(writer, "It %s with status %d.\n",
			      report_exit_status(report) ? "FAILED" : "ended",
			      report_exit_status(report));
	if (report_detail(report, "trigger"))
		writer_printf(writer, "Saved on %s.\n",
			      phrase_text(report_detail(report, "trigger")).text);
	if (frequency->known_ns)
		writer_printf(writer,
			      "Frequency: %.0f MHz on average, from %" PRIu64 " to %" PRIu64 ".\n",
			      frequency->mhz_ns / (double)frequency->known_ns, frequency->min_mhz,
			      frequency->max_mhz);
	if (total->resets)
		writer_printf(writer, "GPU resets: %" PRIu64 ".", total->resets);
	for (size_t i = 0; i < report->process_count; i++)
		if (report->processes[i]->usage.resets)
			writer_printf(writer, " %s caused %" PRIu64 ".",
				      phrase_process(report->processes[i]->process).text,
				      report->processes[i]->usage.resets);
	writer_printf(writer, "%s", total->resets ? "\n\n" : report_has_kernel(report) ? "\n" : "");
}

#define ROW "%-*s %7s %8s %9s %9s %6s %8s\n"

static void print_row(struct writer *writer, const struct report *report, const char *name,
		      const struct usage *usage)
{
	bool waits = report_has(report, WAIT_EVENTS);

	writer_printf(writer, ROW, NAME_WIDTH, name,
		      busy_of(report, usage->busy.total_ns, usage->busy_basis).text,
		      phrase_count(usage->requests, report_has(report, EVENT_BIT(SUBMIT))).text,
		      phrase_percentile(&usage->latency, 50).text,
		      phrase_percentile(&usage->latency, 99).text,
		      phrase_count(usage->waits.count, waits).text,
		      waits ? phrase_duration(usage->waits.sum).text : phrase_unknown.text);
}

static void print_overview(struct writer *writer, const struct report *report)
{
	size_t shown = MIN(report->process_count, TOP_PROCESSES);

	writer_printf(writer, ROW, NAME_WIDTH, "", "busy", "requests", "lat. p50", "lat. p99",
		      "waits", "waited");
	print_row(writer, report, report->device_count > 1 ? "All GPUs" : "GPU", &report->total);
	for (size_t i = 0; i < report->engine_count; i++)
		print_row(writer, report,
			  phrase_engine(report->engines[i]->engine, report->device_count > 1).text,
			  &report->engines[i]->usage);

	writer_printf(writer, "%s", shown ? "\n" : "");
	for (size_t i = 0; i < shown; i++)
		print_row(writer, report, phrase_process(report->processes[i]->process).text,
			  &report->processes[i]->usage);
	if (shown < report->process_count)
		writer_printf(writer, "and %zu more, below\n", report->process_count - shown);
}

static void print_waits(struct writer *writer, const struct report *report)
{
	if (report->slowest_count)
		writer_printf(writer, "\nSlowest waits\n");

	for (size_t i = 0; i < MIN(report->slowest_count, TOP_WAITS); i++) {
		const struct wait *wait = &report->slowest[i];
		char lead[32];

		snprintf(lead, sizeof(lead), "%8.3f s  ",
			 (double)(int64_t)(wait->begin_ns - report->start_ns) / NS_PER_S);
		print_wrapped(writer, lead, sentence_wait(wait).text);
	}
}

#define DETAIL_ROW "%-*s %-8s %10s %10s %10s %10s\n"

static void print_distribution(struct writer *writer, const char **name, const char *what,
			       const struct histogram *histogram)
{
	if (!histogram->count)
		return;
	writer_printf(writer, DETAIL_ROW, NAME_WIDTH, *name, what,
		      phrase_percentile(histogram, 50).text, phrase_percentile(histogram, 95).text,
		      phrase_percentile(histogram, 99).text,
		      phrase_percentile(histogram, 100).text);
	*name = "";
}

static void print_times(struct writer *writer, const char *name, const struct usage *usage)
{
	print_distribution(writer, &name, "queue", &usage->queue);
	print_distribution(writer, &name, "run", &usage->run);
	print_distribution(writer, &name, "latency", &usage->latency);
	print_distribution(writer, &name, "wait", &usage->waits);
}

static void print_details(struct writer *writer, const struct report *report)
{
	size_t shown = MIN(report->process_count, MOST_PROCESSES);

	writer_printf(writer, "%s", shown > TOP_PROCESSES ? "\nOther processes\n" : "");
	for (size_t i = TOP_PROCESSES; i < shown; i++)
		print_row(writer, report, phrase_process(report->processes[i]->process).text,
			  &report->processes[i]->usage);
	if (shown < report->process_count)
		writer_printf(writer, "and %zu more; --format json has them all\n",
			      report->process_count - shown);

	if (!report->total.latency.count && !report->total.waits.count)
		return;
	writer_printf(writer, "\n" DETAIL_ROW, NAME_WIDTH, "Times", "", "p50", "p95", "p99", "max");
	print_times(writer, report->device_count > 1 ? "All GPUs" : "GPU", &report->total);
	for (size_t i = 0; i < report->engine_count; i++)
		print_times(
			writer,
			phrase_engine(report->engines[i]->engine, report->device_count > 1).text,
			&report->engines[i]->usage);
	for (size_t i = 0; i < shown; i++)
		print_times(writer, phrase_process(report->processes[i]->process).text,
			    &report->processes[i]->usage);
}

#define OBJECT_ROW "%-*s %8s %10s %10s %10s %10s\n"

static void print_object_row(struct writer *writer, const struct report *report, const char *name,
			     const struct object_totals *totals)
{
	bool lives = report_has(report, LIFE_EVENTS) && objects_know_live(&report->objects, totals);
	bool has_peak = lives && objects_know_peak(&report->objects, totals);

	writer_printf(writer, OBJECT_ROW, NAME_WIDTH, name,
		      phrase_count(totals->created, true).text,
		      phrase_bytes(totals->created_bytes).text,
		      has_peak ? phrase_bytes(totals->peak_bytes).text : phrase_unknown.text,
		      phrase_count(totals->live, lives).text,
		      lives ? phrase_bytes(totals->live_bytes).text : phrase_unknown.text);
}

static struct phrase events_of(const struct report *report, unsigned int id)
{
	return phrase_count(report->objects.counts[id], report_has(report, I915_TRACE_BIT(id)));
}

static void print_objects(struct writer *writer, const struct report *report)
{
	const struct objects *objects = &report->objects;
	bool binds = report_has(report, EVENT_BIT(OBJECT_BIND)) && !objects->has_nameless,
	     domains = report_has(report, EVENT_BIT(OBJECT_CHANGE_DOMAIN)) &&
		       !objects->has_nameless;
	const struct histogram *life = &objects->lifetime;

	if (report_has(report, EVENT_BIT(OBJECT_CREATE))) {
		writer_printf(writer, "\n" OBJECT_ROW, NAME_WIDTH, "Objects", "created", "size",
			      "peak", "still live", "size");
		print_object_row(writer, report, "All", &objects->totals);
	} else if (report->captured & OBJECT_EVENTS) {
		writer_printf(writer, "\nObjects\n");
	} else {
		return;
	}

	for (size_t i = 0; i < MIN(objects->creator_count, MOST_PROCESSES); i++)
		print_object_row(writer, report, phrase_process(objects->creators[i].process).text,
				 &objects->creators[i].totals);
	writer_printf(writer, "Lifetimes: p50 %s, p95 %s, p99 %s, max %s\n",
		      phrase_percentile(life, 50).text, phrase_percentile(life, 95).text,
		      phrase_percentile(life, 99).text, phrase_percentile(life, 100).text);
	writer_printf(writer, "Binds: %s, of which rebinds: %s, most of one object: %s\n",
		      events_of(report, I915_TRACE_OBJECT_BIND).text,
		      phrase_count(objects->rebinds,
				   binds && report_has(report, EVENT_BIT(OBJECT_UNBIND)))
			      .text,
		      phrase_count(objects->most_binds, binds).text);
	writer_printf(writer, "Domain changes: %s, most of one object: %s\n",
		      events_of(report, I915_TRACE_OBJECT_CHANGE_DOMAIN).text,
		      phrase_count(objects->most_domain_changes, domains).text);
	writer_printf(writer, "Unbinds: %s, destroyed: %s, fences: %s\n",
		      events_of(report, I915_TRACE_OBJECT_UNBIND).text,
		      events_of(report, I915_TRACE_OBJECT_DESTROY).text,
		      events_of(report, I915_TRACE_OBJECT_GET_FENCE).text);
	writer_printf(writer, "Evictions: %s, shrinks: %s, faults: %s\n",
		      events_of(report, I915_TRACE_EVICT).text,
		      events_of(report, I915_TRACE_SHRINK).text,
		      events_of(report, I915_TRACE_FAULT).text);
}

static void print_counters(struct writer *writer, const struct report *report)
{
	if (report->counters)
		writer_printf(writer, "\n%-38s %13s %13s %13s\n", "Counters that were not always 0",
			      "min", "mean", "max");
	for (const struct counter_row *row = report->counters; row; row = row->hh.next)
		if (!row->pid && (row->min || row->max))
			writer_printf(writer, "%-38s %13.6g %13.6g %13.6g\n",
				      phrase_text(row->name).text, row->min, counter_mean(row),
				      row->max);
}

void report_print_text(const struct report *report, struct writer *writer)
{
	char *notes[REPORT_NOTES_MAX];
	size_t count = report_notes(report, notes);

	print_heading(writer, report);
	if (report_has_kernel(report)) {
		print_overview(writer, report);
		print_waits(writer, report);
	}
	spans_print_text(report, writer);
	print_details(writer, report);
	print_objects(writer, report);
	print_counters(writer, report);

	writer_printf(writer, "%s", count ? "\nNotes\n" : "");
	for (size_t i = 0; i < count; i++) {
		print_wrapped(writer, "- ", notes[i]);
		free(notes[i]);
	}
}
