// SPDX-License-Identifier: MIT
#include "output/events.h"

#include <inttypes.h>

#include "base/text.h"
#include "output/csv.h"
#include "output/json.h"

#define INDENT_MAX 32

static const char *kind_of(const struct span *span)
{
	return span->is_instant ? "instant" : "span";
}

void span_print_text(struct event_printer *printer, const struct span_batch *batch,
		     const struct span *span)
{
	struct writer *writer = printer->writer;

	writer_printf(writer, "%" PRIu64 ": %*s%s(%s)", span->begin_ns,
		      2 * (int)MIN(span->depth, INDENT_MAX), "", kind_of(span), span->name);
	if (!span->is_instant)
		writer_printf(writer, " duration_ns=%" PRIu64, span->end_ns - span->begin_ns);
	if (!span->depth)
		writer_printf(writer, " frame=%" PRIu64 " batch=%" PRIu64, batch->frame,
			      batch->number);
	for_each_param(key, span->params) {
		char value[TEXT_SIZE(SPAN_VALUE_SIZE)];

		text_escape(value, sizeof(value), param_value(key));
		writer_printf(writer, " %s=\"%s\"", key, value);
	}
	writer_write(writer, "\n", 1);
}

void span_print_json(struct event_printer *printer, const struct span_batch *batch,
		     const struct span *span)
{
	yajl_gen json = printer->json;

	json_begin_object(json, NULL);
	json_integer(json, "time_ns", span->begin_ns);
	json_null(json, "device");
	json_string(json, "event", kind_of(span));
	json_string(json, "name", span->name);
	json_integer(json, "duration_ns", span->end_ns - span->begin_ns);
	json_optional(json, "self_ns", span->self_ns, span->self_ns != NO_TIME);
	json_integer(json, "depth", span->depth);
	json_integer(json, "frame", batch->frame);
	json_integer(json, "batch", batch->number);
	json_begin_object(json, "params");
	for_each_param(key, span->params)
		json_string(json, key, param_value(key));
	yajl_gen_map_close(json);
	yajl_gen_map_close(json);
	json_end_line(json);
}

void span_print_csv(struct event_printer *printer, const struct span_batch *batch,
		    const struct span *span)
{
	struct writer *writer = printer->writer;
	char params[CSV_TEXT_MAX + 1] = "";

	if (!printer->started)
		writer_printf(writer, "time_ns,event," SPAN_COLUMNS "\n");
	printer->started = true;

	writer_printf(writer, "%" PRIu64 ",%s%s", span->begin_ns,
		      printer->has_event_columns ? "," : "", kind_of(span));
	for (int column = 0;
	     printer->has_event_columns && column <= __builtin_popcountll(CSV_FIRST_FIELDS);
	     column++)
		writer_write(writer, ",", 1);
	writer_printf(writer, ",%s,%" PRIu64 ",", span->name, span->end_ns - span->begin_ns);
	if (span->self_ns != NO_TIME)
		writer_printf(writer, "%" PRIu64, span->self_ns);
	writer_printf(writer, ",%u,%" PRIu64 ",%" PRIu64 ",", span->depth, batch->frame,
		      batch->number);
	PARAMS_JOIN(params, span->params);
	writer_commit(writer, csv_put_text(writer->next, params));
	for (int column = 0;
	     printer->has_event_columns && column < __builtin_popcountll(CSV_LAST_FIELDS); column++)
		writer_write(writer, ",", 1);
	writer_write(writer, "\n", 1);
}
