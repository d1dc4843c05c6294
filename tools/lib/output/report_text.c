// SPDX-License-Identifier: MIT
/* The report for people: 80 columns, with who and what is slow on the first screen. */
#include <inttypes.h>
#include <stdio.h>

#include "analysis/sections.h"
#include "output/report.h"
#include "output/text_table.h"

#define NAME_WIDTH 27
#define TOP_ROWS   5
#define MOST_ROWS  20

static struct phrase when(const struct figure *report, const struct figure *row)
{
	int64_t since_ns = (int64_t)(figure_at(row, "time_ns")->number -
				     figure_at(report, "_origin_ns")->number);
	struct phrase phrase;

	snprintf(phrase.text, sizeof(phrase.text), "%8.3f s  ", (double)since_ns / NS_PER_S);
	return phrase;
}

static void print_heading(struct writer *writer, const struct figure *report)
{
	const struct figure *status = figure_at(report, "exit_status"),
			    *command = figure_at(report, "details.command");
	bool has_resets = figure_at(report, "gpu.resets")->number;

	text_print(writer, report,
		   figure_at(report, "simulated")->number ? "{duration_ns} of SIMULATED GPU" :
							    "{duration_ns} of capture");
	writer_printf(writer, ". ~ is inferred, - unknown, the rest measured.\n");
	if (figure_at(report, "filter")->basis)
		text_print_wrapped(writer, "FILTERED: ", figure_at(report, "filter")->text);
	if (!figure_at(report, "whole")->number)
		writer_printf(writer, "The capture is INCOMPLETE; see the notes at the end.\n");
	if (command->basis)
		writer_printf(writer, "Command: %.71s\n", figure_phrase(command).text);
	if (status->basis)
		writer_printf(writer, "It %s with status %s.\n",
			      status->number ? "FAILED" : "ended", figure_phrase(status).text);
	if (figure_at(report, "details.trigger")->basis)
		text_print(writer, report, "Saved on {details.trigger}.\n");
	if (figure_at(report, "gpu.frequency.mean_mhz")->basis)
		writer_printf(writer,
			      "Frequency: %.0f MHz on average, from %" PRIu64 " to %" PRIu64 ".\n",
			      figure_value(report, "gpu.frequency.mean_mhz"),
			      figure_at(report, "gpu.frequency.min_mhz")->number,
			      figure_at(report, "gpu.frequency.max_mhz")->number);
	if (has_resets)
		text_print(writer, report, "GPU resets: {gpu.resets}.");
	for_each_row(process, report, "processes")
		text_print(writer, process,
			   figure_at(process, "resets")->number ? " {_label} caused {resets}." :
								  "");
	writer_printf(writer, "%s", has_resets ? "\n" : "");
}

static void print_explanations(struct writer *writer, const char *title,
			       const struct figure *report, const char *path)
{
	size_t count = 0;

	for_each_row(row, report, path) {
		if (!count)
			writer_printf(writer, "\n%s\n", title);
		if (count++ < TOP_ROWS)
			text_print_wrapped(writer, when(report, row).text,
					   figure_at(row, "explanation")->text);
	}
}

static void print_overview(struct writer *writer, const struct figure *report)
{
	writer_printf(writer, "\n");
	text_print_row(writer, usage_columns, NULL, NULL);
	text_print_row(writer, usage_columns, figure_at(report, "gpu"), NULL);
	text_print_rows(writer, usage_columns, report, "engines", 0, ENGINES_MAX);
	writer_printf(writer, "%s", figure_at(report, "processes")->members ? "\n" : "");
	text_print_rest(writer,
			text_print_rows(writer, usage_columns, report, "processes", 0, TOP_ROWS),
			", below");

	print_explanations(writer, "Hangs", report, "hangs");
	text_print_table(writer, "Screens", display_columns, report, "displays", TOP_ROWS);
	text_print_table(writer, "Frames on the screen", present_columns, report, "presents",
			 TOP_ROWS);
	print_explanations(writer, "Leaks", report, "memory.leaks");
	print_explanations(writer, "Worst hitches", report, "hitches");
	print_explanations(writer, "Slowest waits", report, "waits.slowest");
	if (figure_at(report, "waits.slowest")->members)
		text_print_table(writer, "Kinds of wait", wait_kind_columns, report, "waits.kinds",
				 MOST_ROWS);
	text_print_table(writer, "Who made whom wait", blame_columns, report, "blame", TOP_ROWS);
}

static void print_spans(struct writer *writer, const struct figure *report)
{
	const struct figure *frames = figure_at(report, "frames");
	size_t count = 0;

	text_print_table(writer, "GPU time in spans", span_columns, report, "spans", MOST_ROWS);
	if (frames->basis) {
		writer_printf(writer, "\nFrames\n");
		text_print_row(writer, span_columns, figure_at(frames, "gpu"), "GPU time");
		if (figure_at(frames, "interval.count")->number)
			text_print_row(writer, span_columns, figure_at(frames, "interval"),
				       "from end to end");
	}

	writer_printf(writer, "\nSlowest %s\n", frames->basis ? "frames" : "batches");
	for_each_row(row, report, frames->basis ? "frames.slowest" : "batches.slowest") {
		if (count++ == TOP_ROWS)
			break;
		writer_printf(writer, "%s", when(report, row).text);
		text_print(writer, row,
			   figure_at(row, "interval_ns")->basis ?
				   "{_label} took {interval_ns}, with {gpu_ns} on the GPU" :
				   "{_label} took {gpu_ns}");
		text_print(writer, row,
			   figure_at(row, "top_span")->basis ?
				   ", {top_self_ns} of it in {top_span}\n" :
				   "\n");
		if (figure_at(row, "hitch")->basis)
			text_print_wrapped(writer, "            ", figure_at(row, "hitch")->text);
	}
	text_print_table(writer, "Stalls", stall_columns, report, "stalls", MOST_ROWS);
}

static void print_times(struct writer *writer, const struct figure *usage)
{
	static const char *const times[][2] = { { "queue", "queue" },
						{ "run", "run" },
						{ "latency", "latency" },
						{ "waits", "wait" } };
	struct phrase name = figure_phrase(figure_at(usage, "_label"));

	for (size_t i = 0; i < ARRAY_SIZE(times); i++) {
		if (!figure_at(figure_at(usage, times[i][0]), "max_ns")->basis)
			continue;
		writer_printf(writer, "%-*s %-8s ", NAME_WIDTH, name.text, times[i][1]);
		text_print_row(writer, percentile_columns, figure_at(usage, times[i][0]), NULL);
		*name.text = '\0';
	}
}

static void print_details(struct writer *writer, const struct figure *report)
{
	size_t count = 0;

	if (text_print_rows(writer, usage_columns, report, "processes", TOP_ROWS, TOP_ROWS))
		writer_printf(writer, "\nOther processes\n");
	text_print_rest(writer,
			text_print_rows(writer, usage_columns, report, "processes", TOP_ROWS,
					MOST_ROWS),
			JSON_HAS_MORE);

	if (!figure_at(report, "gpu.latency.max_ns")->basis &&
	    !figure_at(report, "gpu.waits.max_ns")->basis)
		return;
	writer_printf(writer, "\n%-*s %-8s ", NAME_WIDTH, "Times", "");
	text_print_row(writer, percentile_columns, NULL, NULL);
	print_times(writer, figure_at(report, "gpu"));
	for_each_row(engine, report, "engines")
		print_times(writer, engine);
	for_each_row(process, report, "processes") {
		if (count++ < MOST_ROWS)
			print_times(writer, process);
	}
}

static void print_memory(struct writer *writer, const struct figure *report)
{
	const struct figure *memory = figure_at(report, "memory");

	if (figure_at(memory, "peak_bytes")->number) {
		writer_printf(writer, "\n");
		text_print_row(writer, memory_columns, NULL, "Memory held");
		text_print_row(writer, memory_columns, memory, NULL);
		text_print_rest(writer,
				text_print_rows(writer, memory_columns, memory, "processes", 0,
						MOST_ROWS),
				JSON_HAS_MORE);
	}
	if (figure_at(memory, "no_owner_bytes")->number)
		text_print(writer, memory, "At the end, {no_owner_bytes} had no owner.\n");
	print_explanations(writer, "Memory pressure", report, "memory.pressure");
}

static void print_objects(struct writer *writer, const struct figure *objects)
{
	writer_printf(writer, "\n");
	if (figure_at(objects, "created")->basis) {
		text_print_row(writer, object_columns, NULL, "Objects");
		text_print_row(writer, object_columns, objects, NULL);
	} else {
		writer_printf(writer, "Objects\n");
	}
	text_print_rows(writer, object_columns, objects, "creators", 0, MOST_ROWS);
	text_print(writer, figure_at(objects, "lifetime"),
		   "Lifetimes: p50 {p50_ns}, p95 {p95_ns}, p99 {p99_ns}, max {max_ns}\n");
	text_print(writer, objects,
		   "Binds: {binds}, of which rebinds: {rebinds}, most of one object: {most_binds}\n"
		   "Domain changes: {domain_changes}, most of one object: {most_domain_changes}\n"
		   "Unbinds: {unbinds}, destroyed: {destroyed}, fences: {fences}\n"
		   "Evictions: {evictions}, shrinks: {shrinks}, faults: {faults}\n");
}

void report_print_text(const struct figure *report, struct writer *writer)
{
	print_heading(writer, report);
	if (figure_at(report, "_has_kernel")->number)
		print_overview(writer, report);
	if (figure_at(report, "batches.count")->number)
		print_spans(writer, report);
	print_details(writer, report);
	print_memory(writer, report);
	if (figure_at(report, "objects._is_captured")->number)
		print_objects(writer, figure_at(report, "objects"));
	text_print_table(writer, "Counters that were not always 0", counter_columns, report,
			 "counters", SIZE_MAX);
	text_print_notes(writer, report);
}
