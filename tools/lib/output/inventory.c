// SPDX-License-Identifier: MIT
#include "output/inventory.h"

#include <inttypes.h>

#include "analysis/memory/summary.h"
#include "base/text.h"
#include "output/csv.h"
#include "output/text_table.h"

#define ROWS_SHOWN     40
#define BUFFERS_SHOWN  20
#define PARTNERS_SHOWN 4

static void print_heading(struct writer *writer, const struct figure *summary)
{
	const char *separator = " on ";

	text_print(writer, summary,
		   figure_at(summary, "total_bytes")->basis ? "{total_bytes}" :
							      "An unknown amount");
	if (figure_at(summary, "buffer_count")->basis)
		text_print(writer, summary,
			   figure_at(summary, "buffer_count")->number == 1 ?
				   " in 1 buffer" :
				   " in {buffer_count} buffers");
	for_each_row(device, summary, "devices") {
		writer_printf(writer, "%scard%" PRIu64, separator, device->number);
		separator = ", ";
	}
	writer_printf(writer, "%s. ~ is inferred, - unknown.\n",
		      figure_at(summary, "simulated")->number ? " (SIMULATED GPU)" : "");
}

static void print_parts(struct writer *writer, const struct figure *row, const char *path,
			const char *link)
{
	char text[1024] = "";
	size_t count = 0;

	for_each_row(part, row, path)
		if (count++ < PARTNERS_SHOWN)
			TEXT_APPEND(text, "%s%s %s %s", *text ? ", " : "",
				    figure_phrase(figure_at(part, "bytes")).text, link,
				    figure_phrase(figure_at(part, "_label")).text);
	if (count > PARTNERS_SHOWN)
		TEXT_APPEND(text, ", and %zu more", count - PARTNERS_SHOWN);
	text_print_wrapped(writer, "    ", text);
}

static void print_holders(struct writer *writer, const struct figure *summary)
{
	size_t count = 0;

	if (!figure_at(summary, "processes")->members &&
	    !figure_at(summary, "no_owner.bytes")->number)
		return;
	writer_printf(writer, "\n");
	text_print_row(writer, holding_columns, NULL, "Holders");
	for_each_row(row, summary, "processes") {
		const struct figure *regions = figure_at(row, "regions")->members;

		if (count++ >= ROWS_SHOWN)
			continue;
		text_print_row(writer, holding_columns, row, NULL);
		if (regions &&
		    (regions->next || strcmp(figure_at(regions, "name")->text, "system") != 0))
			print_parts(writer, row, "regions", "in");
		print_parts(writer, row, "shared_with", "shared with");
	}
	text_print_rest(writer, count - MIN(count, ROWS_SHOWN), JSON_HAS_MORE);
	if (figure_at(summary, "no_owner.bytes")->number)
		text_print_row(writer, holding_columns, figure_at(summary, "no_owner"), NULL);
}

static void print_buffers(struct writer *writer, const struct figure *summary)
{
	uint64_t count = figure_at(summary, "buffer_count")->number;

	if (!count)
		return;
	writer_printf(writer, "\n");
	text_print_row(writer, buffer_columns, NULL, "Largest");
	text_print_rows(writer, buffer_columns, summary, "buffers", 0, BUFFERS_SHOWN);
	if (count > BUFFERS_SHOWN)
		writer_printf(writer, "and %" PRIu64 " more; json and csv have the largest %d\n",
			      count - BUFFERS_SHOWN, BUFFERS_LISTED);
}

void inventory_print_text(const struct figure *summary, struct writer *writer)
{
	print_heading(writer, summary);
	if (figure_at(summary, "buffers")->basis)
		print_buffers(writer, summary);
	else
		print_holders(writer, summary);
	text_print_table(writer, "Regions", region_columns, summary, "regions", SIZE_MAX);
	text_print_notes(writer, summary);
}

/* A list of holders becomes their pids, with spaces between. */
static void print_cell(struct writer *writer, const struct figure *figure)
{
	if (!figure->basis)
		return;
	if (figure->unit == UNIT_TEXT)
		writer_commit(writer, csv_put_text(writer->next, figure->text));
	else if (figure->unit != UNIT_LIST)
		writer_printf(writer, "%" PRIu64, figure->number);
	else
		for (const struct figure *holder = figure->members; holder; holder = holder->next)
			writer_printf(writer, "%" PRIu64 "%s", figure_at(holder, "pid")->number,
				      holder->next ? " " : "");
}

void inventory_print_csv(const struct figure *summary, struct writer *writer)
{
	static const char *const of_holders[] = {
		"pid",		"name",	 "cgroup",	 "cgroup_name",	   "members",
		"bytes",	"basis", "shared_bytes", "resident_bytes", "purgeable_bytes",
		"buffer_count", NULL
	};
	static const char *const of_buffers[] = { "obj",	 "size_bytes",	"region",
						  "device",	 "resident",	"purgeable",
						  "framebuffer", "age_ns",	"idle_ns",
						  "holders",	 "creator.pid", "creator.name",
						  NULL };
	bool has_buffers = figure_at(summary, "buffers")->basis;
	const char *const *keys = has_buffers ? of_buffers : of_holders;

	for (size_t i = 0; keys[i]; i++)
		writer_printf(writer, "%s%c", keys[i], keys[i + 1] ? ',' : '\n');
	for_each_row(row, summary, has_buffers ? "buffers" : "processes") {
		for (size_t i = 0; keys[i]; i++) {
			print_cell(writer, figure_at(row, keys[i]));
			writer_printf(writer, "%c", keys[i + 1] ? ',' : '\n');
		}
	}
}
