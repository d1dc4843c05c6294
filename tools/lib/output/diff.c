// SPDX-License-Identifier: MIT
#include "output/diff.h"

#include <math.h>
#include <stdio.h>

#include "output/json.h"
#include "output/phrase.h"

#define ROW "%-28s %-12s %10s %10s %9s%s\n"

static bool is_known(const struct diff_figure *figure)
{
	return !isnan(figure->values[0]) || !isnan(figure->values[1]);
}

static double change_percent(const struct diff_figure *figure)
{
	return figure->values[1] == figure->values[0] ?
		       0 :
		       100 * (figure->values[1] / figure->values[0] - 1);
}

static struct phrase value_of(const struct diff_figure *figure, enum diff_metric metric, int side)
{
	double value = figure->values[side];
	struct phrase phrase;

	if (isnan(value))
		return phrase_unknown;
	if (metric_is_time(metric))
		phrase = phrase_duration((uint64_t)fmin(value, 1e19));
	else
		snprintf(phrase.text, sizeof(phrase.text),
			 metric == METRIC_BUSY ? "%.1f%%" : "%.0f", value);
	return phrase_marked(phrase, figure->is_inferred);
}

static struct phrase change_of(const struct diff_figure *figure)
{
	struct phrase phrase = phrase_unknown;

	if (isfinite(change_percent(figure)))
		snprintf(phrase.text, sizeof(phrase.text), "%+.1f%%", change_percent(figure));
	return phrase;
}

static struct phrase title_of(const struct diff_row *row)
{
	struct phrase phrase;

	snprintf(phrase.text, sizeof(phrase.text), "%s %.160s", diff_kind_names[row->kind],
		 phrase_text(row->name).text);
	return phrase;
}

static void print_verdict(const struct diff *diff, struct writer *writer)
{
	writer_printf(writer, "\n");
	for (const struct diff_row *row = diff->rows; row; row = row->hh.next) {
		for (enum diff_metric metric = 0; metric < METRICS; metric++) {
			const struct diff_figure *figure = &row->figures[metric];

			if (figure->is_gone && metric != METRIC_RESETS)
				writer_printf(writer, "Not judged, as the new has none: %s: %s.\n",
					      title_of(row).text, diff_metric_names[metric]);
			if (figure->is_over)
				writer_printf(writer,
					      "Over the limit: %s: %s went from %s to %s (%s).\n",
					      title_of(row).text, diff_metric_names[metric],
					      value_of(figure, metric, 0).text,
					      value_of(figure, metric, 1).text,
					      change_of(figure).text);
		}
	}
	if (!diff->over && diff->checked)
		writer_printf(writer, "All %s figures that have a limit are within it.\n",
			      phrase_count(diff->checked, true).text);
}

void diff_print_text(const struct diff *diff, struct writer *writer)
{
	writer_printf(writer,
		      "%sTimes are medians unless marked p99. ~ is inferred, - unknown.\n\n",
		      diff->simulated ? "SIMULATED GPU. " : "");
	writer_printf(writer, ROW, "", "", "old", "new", "change", "");
	for (const struct diff_row *row = diff->rows; row; row = row->hh.next) {
		struct phrase title = title_of(row);

		for (enum diff_metric metric = 0; metric < METRICS; metric++) {
			const struct diff_figure *figure = &row->figures[metric];

			if (!is_known(figure) ||
			    (metric == METRIC_RESETS &&
			     !(figure->values[0] > 0 || figure->values[1] > 0)))
				continue;
			writer_printf(writer, ROW, title.text, diff_metric_names[metric],
				      value_of(figure, metric, 0).text,
				      value_of(figure, metric, 1).text, change_of(figure).text,
				      figure->is_over ? "  OVER" : "");
			*title.text = '\0';
		}
	}
	print_verdict(diff, writer);
}

void diff_print_json(const struct diff *diff, struct writer *writer)
{
	yajl_gen json = json_open(writer, true);

	json_begin_object(json, NULL);
	json_bool(json, "simulated", diff->simulated);
	json_integer(json, "checked", diff->checked);
	json_integer(json, "over", diff->over);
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
				    metric_is_time(metric) ? "ns" :
				    metric == METRIC_BUSY  ? "percent" :
							     "count");
			json_real(json, "old", figure->values[0]);
			json_real(json, "new", figure->values[1]);
			json_real(json, "change_percent", change_percent(figure));
			json_bool(json, "inferred", figure->is_inferred);
			json_bool(json, "over", figure->is_over);
			yajl_gen_map_close(json);
		}
	}
	yajl_gen_array_close(json);
	yajl_gen_map_close(json);
	yajl_gen_free(json);
}
