// SPDX-License-Identifier: MIT
#include "output/report.h"

#include <stdio.h>

void report_print_json(const struct figure *report, struct writer *writer)
{
	yajl_gen json = json_open(writer, true);

	figure_to_json(json, NULL, report);
	yajl_gen_free(json);
}

static struct phrase as_trace_pl(const struct figure *figure)
{
	struct phrase phrase = { "n/a" };

	if (figure->unit != UNIT_REAL)
		return figure_phrase(figure);
	if (figure->basis)
		snprintf(phrase.text, sizeof(phrase.text), "%.2f", figure->real);
	return phrase;
}

void report_print_classic(const struct figure *report, struct writer *writer, bool delays)
{
	for_each_row(gpu, report, "_trace_pl") {
		figures_print(writer, "GPU: {idle}% idle, {busy}% busy\n", gpu, as_trace_pl);
		for_each_row(ring, gpu, "rings") {
			figures_print(
				writer,
				"Ring{name}: {batches} batches, {to_complete} ({to_out}) avg batch us, "
				"{idle}% idle, {busy}% busy, {runnable}% runnable, {queued}% queued, {wait}% wait",
				ring, as_trace_pl);
			figures_print(
				writer,
				delays ? ", submit/execute/save-avg=({submit}/{execute}/{save})\n" :
					 "\n",
				ring, as_trace_pl);
		}
	}
}
