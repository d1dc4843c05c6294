// SPDX-License-Identifier: MIT
#include "output/diff.h"

#include <math.h>

#include "output/json.h"

#define ROW "%-28s %-13s %10s %10s %9s%s\n"

static bool is_known(const struct diff_figure *figure)
{
	return !isnan(figure->values[0]) || !isnan(figure->values[1]);
}

static const char *lead_of(const struct check *check)
{
	if (check->result == CHECK_ACCEPTED)
		return "Accepted";
	if (check->kind == CHECK_MIN)
		return "Under the limit";
	return check->row && check->kind != CHECK_GONE && check->kind != CHECK_FEWER ?
		       "Over the limit" :
		       "Failed";
}

static void print_verdict(const struct diff *diff, const struct gate *gate, const char *error,
			  struct writer *writer)
{
	uint64_t acceptable = 0;
	const char *separator = "";

	writer_printf(writer, "\n");
	for_each_check(check, gate) {
		if (check->result != CHECK_PASSED)
			writer_printf(writer, "%s: %s\n", lead_of(check),
				      check_sentence(diff, check).text);
		if (check->result == CHECK_FAILED && check->kind < CHECKS_ACCEPTABLE)
			acceptable |= 1u << check->kind;
	}

	writer_printf(writer, "%s", acceptable ? "If that is expected, add: --accept " : "");
	for_each_bit(kind, acceptable) {
		writer_printf(writer, "%s%s", separator, check_names[kind]);
		separator = ",";
	}
	writer_printf(writer, "%s", acceptable ? "\n" : "");

	if (!gate->failed && !error)
		writer_printf(writer, "All %s figures that have a limit are within it.\n",
			      phrase_count(gate->figures_checked).text);
}

static void print_failures(yajl_gen json, const struct diff *diff, const struct gate *gate)
{
	json_begin_array(json, "failures");
	for_each_check(check, gate) {
		if (check->result == CHECK_PASSED)
			continue;
		json_begin_object(json, NULL);
		json_string(json, "check", check_names[check->kind]);
		json_bool(json, "accepted", check->result == CHECK_ACCEPTED);
		json_string(json, "message", check_sentence(diff, check).text);
		yajl_gen_map_close(json);
	}
	yajl_gen_array_close(json);
}

void diff_print_text(const struct diff *diff, const struct gate *gate, const char *error,
		     struct writer *writer)
{
	writer_printf(writer,
		      "%sTimes are medians unless marked p99. ~ is inferred, - unknown.\n\n",
		      diff->simulated ? "SIMULATED GPU. " : "");
	if (*diff->filter.text)
		writer_printf(writer, "FILTERED: %s\n\n", diff->filter.text);
	writer_printf(writer, ROW, "", "", "old", "new", "change", "");
	for (const struct diff_row *row = diff->rows; row; row = row->hh.next) {
		struct phrase title = diff_phrase_row(row);

		for (enum diff_metric metric = 0; metric < METRICS; metric++) {
			const struct diff_figure *figure = &row->figures[metric];

			if (!diff_figure_is_shown(figure, metric))
				continue;
			writer_printf(writer, ROW, title.text, diff_metric_names[metric],
				      diff_phrase_value(figure, metric, 0).text,
				      diff_phrase_value(figure, metric, 1).text,
				      diff_phrase_change(figure).text,
				      figure->is_over ? "  OVER" : "");
			*title.text = '\0';
		}
	}
	print_verdict(diff, gate, error, writer);
}

void diff_print_json(const struct diff *diff, const struct gate *gate, const char *error,
		     struct writer *writer)
{
	yajl_gen json = json_open(writer, true);

	json_begin_object(json, NULL);
	json_bool(json, "simulated", diff->simulated);
	json_string(json, "filter", *diff->filter.text ? diff->filter.text : NULL);
	json_bool(json, "passed", !gate->failed && !error);
	json_string(json, "error", error);
	json_integer(json, "checked", gate->figures_checked);
	json_integer(json, "over", gate->figures_over);
	print_failures(json, diff, gate);
	json_begin_array(json, "figures");
	for (const struct diff_row *row = diff->rows; row; row = row->hh.next) {
		for (enum diff_metric metric = 0; metric < METRICS; metric++) {
			const struct diff_figure *figure = &row->figures[metric];

			if (!is_known(figure))
				continue;
			json_begin_object(json, NULL);
			json_string(json, "kind", diff_kind_names[row->kind]);
			json_string(json, "name", row->name);
			json_string(json, "metric", diff_metric_names[metric]);
			json_string(json, "unit",
				    metric_is_time(metric)  ? "ns" :
				    metric_is_bytes(metric) ? "bytes" :
				    metric == METRIC_BUSY   ? "percent" :
							      "count");
			json_real(json, "old", figure->values[0]);
			json_real(json, "new", figure->values[1]);
			json_real(json, "change_percent", diff_change_percent(figure));
			json_bool(json, "inferred", figure->is_inferred);
			json_bool(json, "over", figure->is_over);
			yajl_gen_map_close(json);
		}
	}
	yajl_gen_array_close(json);
	yajl_gen_map_close(json);
	yajl_gen_free(json);
}
