// SPDX-License-Identifier: MIT
/*
 * The page: its markup, then all the data as one JSON object, then the scripts in
 * page/ that draw it.
 */
#include <errno.h>

#include "base/error.h"
#include "output/figures.h"
#include "output/tracks.h"

/* A browser needs about a gigabyte for these. */
#define ROWS_MAX       3000000
#define TABLE_ROWS_MAX 200

/* Global, or link-time optimisation may put the label out of reach. */
#define EMBED(name, ...)                                                           \
	extern const char name[];                                                  \
	__asm__(".pushsection .rodata\n.globl " #name "\n" #name ":\n" __VA_ARGS__ \
		".byte 0\n.popsection")
#define PAGE_FILE(file) ".incbin \"tools/lib/output/page/" file "\"\n"

EMBED(page_markup, PAGE_FILE("page.html"));
EMBED(page_style, PAGE_FILE("page.css"));
EMBED(page_scripts, PAGE_FILE("format.js") PAGE_FILE("model.js") PAGE_FILE("summary.js")
			    PAGE_FILE("histograms.js") PAGE_FILE("details.js") PAGE_FILE("paint.js")
				    PAGE_FILE("timeline.js"));

struct page {
	struct picture picture;
	struct writer *writer;
	yajl_gen json;
	uint64_t rows;
	uint64_t origin_ns; /* a script's numbers cannot hold the times themselves */
};

static void put(struct page *page, const char *text)
{
	writer_write(page->writer, text, strlen(text));
}

static void put_head(struct page *page)
{
	page->origin_ns = page->picture.report->scope.start_ns;
	put(page, page_markup);
	put(page, "<style>\n");
	put(page, page_style);
	put(page, "</style>\n<script type=\"application/json\" id=\"data\">");
	json_begin_object(page->json, NULL);
	json_begin_array(page->json, "rows");
}

/* A row is: kind, begin, end, serial, process, engine, the values, their bases, and any parameters. */
static void draw(struct picture *picture, const struct item *item)
{
	struct page *page = container_of(picture, struct page, picture);
	char bases[TRACK_KEYS_MAX + 1] = "";
	yajl_gen json = page->json;

	if (!item->track->page_lanes)
		return;
	if (!page->rows++)
		put_head(page);
	picture->is_full = page->rows > ROWS_MAX;
	if (picture->is_full)
		return;

	json_begin_array(json, NULL);
	json_string(json, NULL, item->track->kind);
	json_signed(json, NULL, (int64_t)(item->begin_ns - page->origin_ns));
	if (item->end_ns == NO_TIME)
		json_null(json, NULL);
	else
		json_signed(json, NULL, (int64_t)(item->end_ns - page->origin_ns));
	json_optional(json, NULL, item->serial, item->serial);
	json_optional(json, NULL, item->process ? item->process->index : 0, item->process);
	json_optional(json, NULL, item->engine ? item->engine->index : 0, item->engine);
	for (size_t i = 0; item->track->keys[i]; i++) {
		figure_to_json(json, NULL, &item->values[i]);
		bases[i] = (char)('0' + item->values[i].basis);
	}
	json_string(json, NULL, bases);
	for_each_param(key, item->span ? item->span->params : "") {
		json_string(json, NULL, key);
		json_string(json, NULL, param_value(key));
	}
	yajl_gen_array_close(json);
}

static void put_tracks(yajl_gen json)
{
	json_begin_array(json, "tracks");
	for (const struct track *track = tracks; track->kind; track++) {
		json_begin_object(json, NULL);
		json_string(json, "kind", track->kind);
		json_string(json, "title", track->title);
		json_bool(json, "ofEngine", track->owner == OF_ENGINE);
		json_bool(json, "ofProcess", track->owner >= OF_PROCESS);
		json_integer(json, "lanes", track->page_lanes);
		json_begin_array(json, "keys");
		for (const char *const *key = track->keys; *key; key++)
			json_string(json, NULL, *key + (**key == '_'));
		yajl_gen_array_close(json);
		yajl_gen_map_close(json);
	}
	yajl_gen_array_close(json);
}

/* A cell is: its unit, its value, whether that is inferred, and the length of any range that it links to. */
static void put_cell(yajl_gen json, const struct figure *row, const struct column *column)
{
	static const char *const units[] = { [UNIT_NS] = "ns",
					     [UNIT_BYTES] = "bytes",
					     [UNIT_PERCENT] = "percent",
					     [UNIT_TEXT] = "text" };
	const struct figure *figure = figure_at(row, column->path);

	json_begin_array(json, NULL);
	json_string(json, NULL, column->link_length ? "link" : units[figure->unit] ?: "number");
	figure_to_json(json, NULL, figure);
	json_bool(json, NULL, figure->basis == BASIS_INFERRED);
	if (column->link_length)
		figure_to_json(json, NULL, figure_at(row, column->link_length));
	yajl_gen_array_close(json);
}

static void put_table(yajl_gen json, const char *title, const struct column *columns,
		      const struct figure *report, const char *path)
{
	uint64_t count = 0;

	json_begin_object(json, NULL);
	json_string(json, "title", title);
	json_begin_array(json, "headings");
	for (const struct column *column = columns; column->path; column++)
		if (column->page_heading)
			json_string(json, NULL, column->page_heading);
	yajl_gen_array_close(json);

	json_begin_array(json, "rows");
	for_each_row(row, report, path) {
		if (++count > TABLE_ROWS_MAX)
			continue;
		json_begin_array(json, NULL);
		for (const struct column *column = columns; column->path; column++)
			if (column->page_heading)
				put_cell(json, row, column);
		yajl_gen_array_close(json);
	}
	yajl_gen_array_close(json);
	json_integer(json, "count", count);
	yajl_gen_map_close(json);
}

static void put_tables(yajl_gen json, const struct figure *report)
{
	json_begin_array(json, "tables");
	put_table(json, "Hangs", hang_columns, report, "hangs");
	put_table(json, "Leaks", leak_columns, report, "memory.leaks");
	put_table(json, "Worst hitches", hitch_columns, report, "hitches");
	put_table(json, "Screens", display_columns, report, "displays");
	put_table(json, "Frames on the screen", present_columns, report, "presents");
	put_table(json, "Engines", usage_columns, report, "engines");
	put_table(json, "Processes", usage_columns, report, "processes");
	put_table(json, "Slowest waits", wait_columns, report, "waits.slowest");
	put_table(json, "Kinds of wait", wait_kind_columns, report, "waits.kinds");
	put_table(json, "Who made whom wait", blame_columns, report, "blame");
	put_table(json, "Spans", span_columns, report, "spans");
	if (figure_at(report, "frames")->basis)
		put_table(json, "Slowest frames", mesa_frame_columns, report, "frames.slowest");
	else
		put_table(json, "Slowest batches", stretch_columns, report, "batches.slowest");
	put_table(json, "Stalls", stall_columns, report, "stalls");
	put_table(json, "Memory held", memory_columns, report, "memory.processes");
	put_table(json, "Memory pressure", pressure_columns, report, "memory.pressure");
	put_table(json, "Largest buffers at the end", held_buffer_columns, report,
		  "memory.buffers");
	put_table(json, "Objects", object_columns, report, "objects.creators");
	put_table(json, "Counters that were not always 0", counter_columns, report, "counters");
	yajl_gen_array_close(json);
}

static void put_report(struct page *page)
{
	const struct report *report = page->picture.report;
	yajl_gen json = page->json;

	json_begin_array(json, "engines");
	for (unsigned int i = 0; timeline_engine_at(report->timeline, i); i++)
		json_string(json, NULL,
			    phrase_engine(timeline_engine_at(report->timeline, i),
					  report->usages.device_count > 1)
				    .text);
	yajl_gen_array_close(json);

	json_begin_array(json, "processes");
	for (const struct process *process = report->process_table.table; process;
	     process = process->hh.next) {
		json_begin_object(json, NULL);
		json_integer(json, "pid", process->pid);
		json_string(json, "name", process->is_named ? process->name : NULL);
		json_bool(json, "pid_is_thread", process->is_thread);
		yajl_gen_map_close(json);
	}
	yajl_gen_array_close(json);
	json_signed(json, "start", (int64_t)(report->scope.from_ns - page->origin_ns));
	json_integer(json, "origin", page->origin_ns);
	put_tracks(json);
	put_tables(json, report->figures);
	figure_to_json(json, "report", report->figures);
}

static int end(struct picture *picture, bool has_failed)
{
	struct page *page = container_of(picture, struct page, picture);
	bool is_full = picture->is_full;

	if (!has_failed && !is_full) {
		if (!page->rows)
			put_head(page);
		yajl_gen_array_close(page->json);
		put_report(page);
		yajl_gen_map_close(page->json);
		put(page, "</script>\n<script>\n'use strict';\n");
		put(page, page_scripts);
		put(page, "</script>\n</body>\n</html>\n");
	}
	yajl_gen_free(page->json);
	free(page);
	return is_full ?
		       fail(E2BIG,
			    "the capture has more than %d bars to draw, which is too many for a page\nChoose a part with --from and --to, or use: i915-trace export --format perfetto",
			    ROWS_MAX) :
		       0;
}

struct picture *report_begin_html(struct report *report, struct writer *writer)
{
	struct page *page = xalloc(sizeof(*page));

	*page = (struct page){ { draw, .end = end }, writer, .json = json_open_for_html(writer) };
	picture_observe(&page->picture, report);
	return &page->picture;
}
