// SPDX-License-Identifier: MIT
#include "output/oa.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>

#include "base/phrase.h"
#include "output/csv.h"
#include "output/json.h"

#define VALUE_SIZE 400

/* A real has six decimals. printf would take ten times as long as all the rest. */
static ALWAYS_INLINE char *put_result(char *out, const struct result *result)
{
	const union number *value = result->value;
	uint64_t millionths;
	double scaled;
	char digits[8];

	if (!result->is_real && !(value->whole >> 64))
		return put_decimal(out, value->whole);
	if (!result->is_real)
		return out + snprintf(out, VALUE_SIZE, "%.0f", (double)value->whole);

	/* Near a tie, only printf knows which way the exact value lies. */
	scaled = value->real * 1e6;
	millionths = scaled >= 0 && scaled < 1e12 ? (int64_t)(scaled + 0.499) : 0;
	if (!(fabs(scaled - (double)(int64_t)millionths) < 0.499))
		return out + snprintf(out, VALUE_SIZE, "%.6f", value->real);

	out = put_decimal(out, millionths / 1000000);
	put_8_digits(digits, millionths % 1000000);
	*out++ = '.';
	return mempcpy(out, digits + 2, 6);
}

static bool is_known(const struct result *result, const struct oa_deltas *deltas)
{
	return result->value && deltas->intervals &&
	       (!result->is_real || isfinite(result->value->real));
}

#define for_each_result(result, printer)                                                  \
	for (const struct result *result = (printer)->equations->results;                 \
	     result < (printer)->equations->results + (printer)->equations->result_count; \
	     result++)

static void print_json_metrics(const struct oa_printer *printer, const struct oa_deltas *deltas)
{
	char text[VALUE_SIZE];

	json_begin_object(printer->json, "metrics");
	for_each_result(result, printer) {
		json_string(printer->json, NULL, result->metric->symbol);
		if (is_known(result, deltas))
			yajl_gen_number(printer->json, text, put_result(text, result) - text);
		else
			yajl_gen_null(printer->json);
	}
	yajl_gen_map_close(printer->json);
}

static void print_heading(const struct oa_printer *printer)
{
	struct writer *writer = printer->writer;
	bool csv = printer->format == OA_CSV;

	writer_printf(writer, csv ? "time_ns,context" : "time_ns context");
	for_each_result(result, printer) {
		if (csv)
			writer_commit(writer, csv_put_text(put_text(writer->next, ","),
							   result->metric->symbol));
		else
			writer_printf(writer, " %s", phrase_text(result->metric->symbol).text);
	}
	writer_printf(writer, "\n");
}

void oa_print_begin(struct oa_printer *printer)
{
	if (printer->format == OA_JSON) {
		printer->json = json_open(printer->writer, true);
		json_begin_object(printer->json, NULL);
		if (printer->has_series)
			json_begin_array(printer->json, "series");
	} else if (printer->has_series || printer->format == OA_CSV) {
		print_heading(printer);
	}
}

void oa_print_stretch(struct oa_printer *printer, const struct oa_deltas *deltas,
		      const uint64_t *time_ns, uint32_t context)
{
	const char separator = printer->format == OA_CSV ? ',' : ' ',
		   *unknown = printer->format == OA_CSV ? "" : "-";
	struct writer *writer = printer->writer;
	char *out = writer->next;

	equations_evaluate(printer->equations, deltas);
	if (printer->format == OA_JSON) {
		json_begin_object(printer->json, NULL);
		json_optional(printer->json, "time_ns", time_ns ? *time_ns : 0, time_ns);
		json_optional(printer->json, "context", context, context != OA_NO_CONTEXT);
		print_json_metrics(printer, deltas);
		yajl_gen_map_close(printer->json);
		return;
	}

	out = time_ns ? put_decimal(out, *time_ns) : put_text(out, unknown);
	*out++ = separator;
	out = context != OA_NO_CONTEXT ? put_decimal(out, context) : put_text(out, unknown);
	for_each_result(result, printer) {
		*out++ = separator;
		out = is_known(result, deltas) ? put_result(out, result) : put_text(out, unknown);
		if (out > writer->buffer + WRITER_BUFFER_SIZE) {
			writer_commit(writer, out);
			out = writer->next;
		}
	}
	*out++ = '\n';
	writer_commit(writer, out);
}

static void print_text_metrics(const struct oa_printer *printer, const struct oa_deltas *deltas)
{
	char text[VALUE_SIZE];

	equations_evaluate(printer->equations, deltas);
	for_each_result(result, printer) {
		*(is_known(result, deltas) ? put_result(text, result) : put_text(text, "-")) = '\0';
		writer_printf(printer->writer, "  %-36s %20s %s%s\n",
			      phrase_text(result->metric->symbol).text, text,
			      phrase_text(result->metric->units).text,
			      result->is_implausible ? " (implausible)" : "");
	}
}

static void print_text(const struct oa_printer *printer, const struct oa_summary *summary)
{
	const struct oa_split *split = summary->split;
	struct writer *writer = printer->writer;

	writer_printf(writer,
		      "%s on device %04x, as %s: %" PRIu64 " reports, %" PRIu64 " loss records\n",
		      phrase_text(summary->set->symbol).text, summary->device->pci_id,
		      split->format->name, summary->reports,
		      summary->lost_reports + summary->lost_buffers);
	if (summary->is_cut_short)
		writer_printf(writer, "The recording is INCOMPLETE: it is cut short or damaged.\n");
	if (split->check)
		writer_printf(writer, "Impossible intervals: %" PRIu64 " of %" PRIu64 "\n",
			      split->impossible, split->total.intervals);
	writer_printf(writer, "\nTotal\n");
	print_text_metrics(printer, &split->total);

	for (const struct oa_context *context = split->contexts; context;
	     context = context->hh.next) {
		writer_printf(writer,
			      context->key == OA_NO_CONTEXT ? "\nNo context\n" :
							      "\nContext %#" PRIx64 "\n",
			      context->key);
		print_text_metrics(printer, &context->deltas);
	}
}

static void print_json(struct oa_printer *printer, const struct oa_summary *summary)
{
	const struct oa_split *split = summary->split;
	yajl_gen json = printer->json;

	if (printer->has_series)
		yajl_gen_array_close(json);
	json_integer(json, "pci_id", summary->device->pci_id);
	json_string(json, "set", summary->set->symbol);
	json_string(json, "format", split->format->name);
	json_optional(json, "start_ns", summary->start_ns ? *summary->start_ns : 0,
		      summary->start_ns);
	json_integer(json, "reports", summary->reports);
	json_integer(json, "lost_records", summary->lost_reports + summary->lost_buffers);
	json_integer(json, "lost_buffers", summary->lost_buffers);
	json_bool(json, "cut_short", summary->is_cut_short);
	json_optional(json, "impossible_intervals", split->impossible, split->check);

	equations_evaluate(printer->equations, &split->total);
	print_json_metrics(printer, &split->total);

	if (split->by_context) {
		json_begin_array(json, "contexts");
		for (const struct oa_context *context = split->contexts; context;
		     context = context->hh.next)
			oa_print_stretch(printer, &context->deltas, NULL, context->key);
		yajl_gen_array_close(json);
	}

	json_begin_array(json, "implausible");
	for_each_result(result, printer)
		if (result->was_implausible)
			json_string(json, NULL, result->metric->symbol);
	yajl_gen_array_close(json);

	yajl_gen_map_close(json);
	yajl_gen_free(json);
}

void oa_print_end(struct oa_printer *printer, const struct oa_summary *summary)
{
	const struct oa_split *split = summary->split;

	if (printer->format == OA_JSON) {
		print_json(printer, summary);
	} else if (printer->has_series) {
		return;
	} else if (printer->format == OA_TEXT) {
		print_text(printer, summary);
	} else if (!split->by_context) {
		oa_print_stretch(printer, &split->total, summary->start_ns, OA_NO_CONTEXT);
	} else {
		for (const struct oa_context *context = split->contexts; context;
		     context = context->hh.next)
			oa_print_stretch(printer, &context->deltas, NULL, context->key);
	}
}
