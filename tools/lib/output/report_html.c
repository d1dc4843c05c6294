// SPDX-License-Identifier: MIT
/*
 * The page: its markup, then all the data as one JSON object, then the scripts in
 * page/ that draw it. page/model.js names the columns of each kind of row.
 */
#include <errno.h>

#include "base/error.h"
#include "base/phrase.h"
#include "output/report.h"

/* A browser needs about a gigabyte for these. */
#define ROWS_MAX 3000000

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
	const struct report *report;
	struct writer *writer;
	yajl_gen json;
	uint64_t rows;
	uint64_t origin_ns; /* a script's numbers cannot hold the times themselves */
	const struct engine *engines[ENGINES_MAX];
};

static void put(struct page *page, const char *text)
{
	writer_write(page->writer, text, strlen(text));
}

static void put_time(struct page *page, uint64_t time_ns, bool is_known)
{
	if (is_known && time_ns != NO_TIME)
		json_signed(page->json, NULL, (int64_t)(time_ns - page->origin_ns));
	else
		json_null(page->json, NULL);
}

static void put_head(struct page *page)
{
	page->origin_ns = page->report->start_ns;
	put(page, page_markup);
	put(page, "<style>\n");
	put(page, page_style);
	put(page, "</style>\n<script type=\"application/json\" id=\"data\">");
	json_begin_object(page->json, NULL);
	json_begin_array(page->json, "rows");
}

/* Returns false, having written nothing, if the page is full. */
static bool begin_row(struct page *page, const char *kind, uint64_t begin_ns, uint64_t end_ns)
{
	if (!page->rows++)
		put_head(page);
	page->picture.is_full = page->rows > ROWS_MAX;
	if (page->picture.is_full)
		return false;

	json_begin_array(page->json, NULL);
	json_string(page->json, NULL, kind);
	put_time(page, begin_ns, true);
	put_time(page, end_ns, true);
	return true;
}

static void put_owner(struct page *page, uint64_t serial, const struct process *process,
		      const struct engine *engine)
{
	json_optional(page->json, NULL, serial, serial);
	json_optional(page->json, NULL, process ? process->index : 0, process);
	json_optional(page->json, NULL, engine ? engine->index : 0, engine);
	if (engine)
		page->engines[engine->index] = engine;
}

static void on_slice(void *context, const struct slice *slice)
{
	const struct request *request = slice->request;
	struct page *page = context;

	if (!begin_row(page, "run", slice->start_ns, slice->end_ns))
		return;
	put_owner(page, request->serial, request->process, slice->engine);
	json_integer(page->json, NULL, request->ctx);
	json_integer(page->json, NULL,
		     slice->engine->basis != BASIS_MEASURED ||
			     request->run_basis == BASIS_INFERRED);
	yajl_gen_array_close(page->json);
}

static void on_request(void *context, const struct request *request)
{
	struct page *page = context;
	yajl_gen json = page->json;

	if (!begin_row(page, "request", request->submit_ns, request->complete_ns))
		return;
	put_owner(page, request->serial, request->process, request->engine);
	json_integer(json, NULL, request->ctx);
	json_integer(json, NULL, request->seqno);
	put_time(page, request->ready_ns, true);
	put_time(page, request->start_ns, request->start_basis);
	json_optional(json, NULL, request->run_ns, request->run_basis);
	json_integer(json, NULL, request->start_basis);
	json_integer(json, NULL, request->run_basis);
	json_integer(json, NULL, request->complete_basis);
	json_integer(json, NULL, request->preemptions);
	json_integer(json, NULL, request->guilty);
	yajl_gen_array_close(json);
}

static void on_wait(void *context, const struct wait *wait)
{
	struct page *page = context;

	if (!begin_row(page, "wait", wait->begin_ns, wait->end_ns))
		return;
	put_owner(page, wait->serial, wait->process, wait->engine);
	json_integer(page->json, NULL, wait->ctx);
	json_string(page->json, NULL, sentence_wait(wait).text);
	yajl_gen_array_close(page->json);
}

static void on_batch(void *context, const struct span_batch *batch, const struct tie *tie)
{
	struct page *page = context;
	yajl_gen json = page->json;

	for (const struct span *span = batch->spans;
	     span < batch->spans + batch->count &&
	     begin_row(page, "span", span->begin_ns, span->end_ns);
	     span++) {
		put_owner(page, tie ? tie->serial : 0, tie ? tie->process : NULL,
			  tie ? tie->engine : NULL);
		json_string(json, NULL, span->name);
		json_optional(json, NULL, span->self_ns, span->self_ns != NO_TIME);
		json_integer(json, NULL, batch->frame);
		for_each_param(key, span->params) {
			json_string(json, NULL, key);
			json_string(json, NULL, param_value(key));
		}
		yajl_gen_array_close(json);
	}
}

static void on_counter(void *context, const struct counter_row *row,
		       const struct counter_point *point)
{
	struct page *page = context;

	if (!begin_row(page, "counter", point->time_ns - point->period_ns, point->time_ns))
		return;
	json_integer(page->json, NULL, row->index);
	json_real(page->json, NULL, point->value);
	yajl_gen_array_close(page->json);
}

static void on_event(void *context, const struct event *event)
{
	unsigned int field = event->id == I915_TRACE_LOSS  ? FIELD(LOST) :
			     event->id == I915_TRACE_RESET ? FIELD(GUILTY) :
							     FIELD(MHZ);
	struct page *page = context;

	if (!begin_row(page, event_types[event->id].name, event->time_ns, event->time_ns))
		return;
	json_optional(page->json, NULL, event_get(event, field), event_has(event, field));
	json_string(page->json, NULL, event->comm);
	yajl_gen_array_close(page->json);
}

static void put_tables(struct page *page)
{
	const struct report *report = page->report;
	yajl_gen json = page->json;

	json_begin_array(json, "engines");
	for (size_t i = 0; i < ENGINES_MAX; i++)
		json_string(json, NULL,
			    page->engines[i] ?
				    phrase_engine(page->engines[i], report->device_count > 1).text :
				    NULL);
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
	json_signed(json, "start", (int64_t)(report->from_ns - page->origin_ns));
	json_integer(json, "origin", page->origin_ns);
	report_to_json(report, json, "report");
}

static int end(struct picture *picture, bool has_failed)
{
	struct page *page = container_of(picture, struct page, picture);
	bool is_full = picture->is_full;

	if (!has_failed && !is_full) {
		if (!page->rows)
			put_head(page);
		yajl_gen_array_close(page->json);
		put_tables(page);
		yajl_gen_map_close(page->json);
		put(page, "</script>\n<script>\n'use strict';\n");
		put(page, page_scripts);
		put(page, "</script>\n</body>\n</html>\n");
	}
	yajl_gen_free(page->json);
	free(page);
	return is_full ?
		       fail(E2BIG,
			    "the capture has more than %d things to draw, which is too many for a page\nChoose a part with --from and --to, or use: i915-trace export --format perfetto",
			    ROWS_MAX) :
		       0;
}

struct picture *report_begin_html(struct report *report, struct writer *writer)
{
	struct page *page = xalloc(sizeof(*page));

	*page = (struct page){ { end, false }, report, writer, .json = json_open_for_html(writer) };
	report->observer = (struct report_observer){ on_slice,	 on_request, on_wait, on_batch,
						     on_counter, on_event,   page };
	return &page->picture;
}
