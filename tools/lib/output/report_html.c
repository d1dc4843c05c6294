// SPDX-License-Identifier: MIT
/* The page: its markup, the report as JSON, the packed items, and the script that shows them. */
#include <errno.h>

#include "base/error.h"
#include "output/figures.h"
#include "output/page_columns.h"
#include "output/page_files.h"

/* A browser needs about a gigabyte for these. */
#define ITEMS_MAX      6000000
#define TABLE_ROWS_MAX 200

struct page {
	struct picture picture;
	struct writer *writer;
	struct page_columns *columns;
	uint64_t items;
	uint64_t origin_ns;
};

static void draw(struct picture *picture, const struct item *item)
{
	struct page *page = container_of(picture, struct page, picture);

	if (!item->track->is_on_page)
		return;
	if (!page->items++)
		page->origin_ns = picture->report->scope.start_ns;
	picture->is_full = page->items > ITEMS_MAX;
	if (!picture->is_full)
		page_columns_add(page->columns, item, page->origin_ns);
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

/* @links_to is the kind of finding that its links are to, or NULL if they are only to a time. */
static void put_table(yajl_gen json, const char *title, const struct column *columns,
		      const struct figure *report, const char *path, const char *links_to)
{
	uint64_t count = 0;

	json_begin_object(json, NULL);
	json_string(json, "title", title);
	json_string(json, "linksTo", links_to);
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
	put_table(json, "Hangs", hang_columns, report, "hangs", "reset");
	put_table(json, "Leaks", leak_columns, report, "memory.leaks", "leak");
	put_table(json, "Worst hitches", hitch_columns, report, "hitches", "hitch");
	put_table(json, "Screens", display_columns, report, "displays", NULL);
	put_table(json, "Frames on the screen", present_columns, report, "presents", NULL);
	put_table(json, "Engines", usage_columns, report, "engines", NULL);
	put_table(json, "Processes", usage_columns, report, "processes", NULL);
	put_table(json, "Slowest waits", wait_columns, report, "waits.slowest", "wait");
	put_table(json, "Kinds of wait", wait_kind_columns, report, "waits.kinds", NULL);
	put_table(json, "Who made whom wait", blame_columns, report, "blame", NULL);
	put_table(json, "Spans", span_columns, report, "spans", NULL);
	if (figure_at(report, "frames")->basis)
		put_table(json, "Slowest frames", mesa_frame_columns, report, "frames.slowest",
			  NULL);
	else
		put_table(json, "Slowest batches", stretch_columns, report, "batches.slowest",
			  NULL);
	put_table(json, "Stalls", stall_columns, report, "stalls", NULL);
	put_table(json, "Memory held", memory_columns, report, "memory.processes", NULL);
	put_table(json, "Memory pressure", pressure_columns, report, "memory.pressure", NULL);
	put_table(json, "Largest buffers at the end", held_buffer_columns, report, "memory.buffers",
		  NULL);
	put_table(json, "Objects", object_columns, report, "objects.creators", NULL);
	put_table(json, "Counters that were not always 0", counter_columns, report, "counters",
		  NULL);
	yajl_gen_array_close(json);
}

static void put_engines(yajl_gen json, const struct report *report)
{
	const struct engine *engine;

	json_begin_array(json, "engines");
	for (unsigned int i = 0; (engine = timeline_engine_at(report->timeline, i)); i++) {
		const struct engine_usage *usage = NULL;
		size_t place = 0;

		while (!usage && place < report->usages.engine_count)
			if (report->usages.engines[place++]->engine == engine)
				usage = report->usages.engines[place - 1];
		json_begin_object(json, NULL);
		json_string(json, "name",
			    phrase_engine(engine, report->usages.device_count > 1).text);
		json_optional(json, "row", place - 1, usage);
		json_bool(json, "isCounted", engine->is_counted);
		json_bool(json, "isClass", engine->is_unplaced);
		yajl_gen_map_close(json);
	}
	yajl_gen_array_close(json);
}

static void put_processes(yajl_gen json, const struct processes *processes)
{
	json_begin_array(json, "processes");
	for (const struct process *process = processes->table; process;
	     process = process->hh.next) {
		const struct cgroup *cgroup = process_cgroup(process);

		json_begin_object(json, NULL);
		json_integer(json, "pid", process->pid);
		json_string(json, "name", process->is_named ? process->name : NULL);
		json_string(json, "label", process_label(process).text);
		json_string(json, "cgroup", cgroup ? cgroup->label.name : NULL);
		yajl_gen_map_close(json);
	}
	yajl_gen_array_close(json);

	json_begin_array(json, "threads");
	for (const struct relative *relative = processes->lineage.relatives; relative;
	     relative = relative->hh.next) {
		json_begin_array(json, NULL);
		json_integer(json, NULL, relative->key);
		json_string(json, NULL, relative->name);
		yajl_gen_array_close(json);
	}
	yajl_gen_array_close(json);
}

static void put_report(const struct page *page)
{
	const struct report *report = page->picture.report;
	const struct scope *scope = &report->scope;
	uint64_t origin_ns = page->items ? page->origin_ns : scope->start_ns;
	yajl_gen json = json_open_for_html(page->writer);

	json_begin_object(json, NULL);
	json_integer(json, "origin", origin_ns);
	json_signed(json, "start", (int64_t)(scope->from_ns - origin_ns));
	json_bool(json, "seesAllWaits", scope_counts_waits(scope, 0));
	json_bool(json, "seesAllExecution",
		  scope->execution_ns == scope->duration_ns &&
			  !report->usages.total.is_from_counters);
	put_engines(json, report);
	put_processes(json, &report->process_table);
	page_columns_describe(page->columns, json);
	put_tables(json, report->figures);
	figure_to_json(json, "report", report->figures);
	yajl_gen_map_close(json);
	yajl_gen_free(json);
}

static void put_page(const struct page *page)
{
	struct writer *writer = page->writer;

	writer_put(writer, page_head);
	writer_put(writer, "<title>i915-trace report</title>\n<style>\n");
	writer_put(writer, page_style);
	writer_put(writer, "</style>\n");
	writer_put(writer, page_body);
	writer_put(writer, "<script type=\"application/json\" id=\"data\">");
	put_report(page);
	writer_put(writer, "</script>\n<script type=\"text/plain\" id=\"columns\">");
	page_columns_write(page->columns, writer);
	writer_put(writer, "</script>\n<script>\n");
	writer_put(writer, page_script);
	writer_put(writer, "</script>\n</body>\n</html>\n");
}

static int end(struct picture *picture, bool has_failed)
{
	struct page *page = container_of(picture, struct page, picture);
	bool is_full = picture->is_full;

	if (!has_failed && !is_full)
		put_page(page);
	page_columns_free(page->columns);
	free(page);
	return is_full ?
		       fail(E2BIG,
			    "the capture has more than %d bars to draw, which is too many for a page\nChoose a part with --from and --to, or use: i915-trace export --format perfetto",
			    ITEMS_MAX) :
		       0;
}

struct picture *report_begin_html(struct report *report, struct writer *writer)
{
	struct page *page = xalloc(sizeof(*page));

	*page = (struct page){ { draw, .end = end }, writer, .columns = page_columns_new() };
	picture_observe(&page->picture, report);
	return &page->picture;
}
