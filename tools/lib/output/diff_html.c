// SPDX-License-Identifier: MIT
/* A comparison as a page with no script: the verdict, and then the figures that changed most. */
#include <math.h>

#include "output/diff.h"
#include "output/markup.h"
#include "output/page_files.h"

/* A figure that moved by less is listed as unchanged. */
#define CHANGED_PERCENT 5

struct line {
	const struct diff_row *row;
	enum diff_metric metric;
	size_t place;
	double ratio; /* of the larger value to the smaller; 0 if there is only one */
};

static const struct diff_figure *figure_of(const struct line *line)
{
	return &line->row->figures[line->metric];
}

static double ratio_of(const double values[2])
{
	if (isnan(values[0]) || isnan(values[1]))
		return 0;
	return values[0] == values[1] ? 1 : fmax(values[0], values[1]) / fmin(values[0], values[1]);
}

static int worst_first(const void *first, const void *second)
{
	const struct line *a = first, *b = second;

	if (figure_of(a)->is_over != figure_of(b)->is_over)
		return figure_of(a)->is_over ? -1 : 1;
	return COMPARE(b->ratio, a->ratio) ?: COMPARE(a->place, b->place);
}

static void put_element(struct writer *writer, const char *before, const char *text,
			const char *after)
{
	writer_put(writer, before);
	markup_put_text(writer, text);
	writer_put(writer, after);
}

static void put_value(struct writer *writer, const struct line *line, int side)
{
	const struct diff_figure *figure = figure_of(line);
	double share = figure->values[side] / fmax(figure->values[0], figure->values[1]);

	put_element(writer, "<td>", diff_phrase_value(figure, line->metric, side).text,
		    "</td><td>");
	if (isfinite(share))
		writer_printf(writer, "<i class=\"bar%s\" style=\"width: %.1fem\"></i>",
			      figure->is_inferred ? " inferred" : "", 8 * share);
	writer_put(writer, "</td>");
}

static void put_table(struct writer *writer, const char *title, const struct line *lines,
		      size_t count)
{
	if (!count)
		return;
	writer_printf(
		writer,
		"<h2>%s</h2>\n<div class=\"scrolls\"><table>\n<tr><th></th><th class=\"text\">metric</th>"
		"<th>old</th><th></th><th>new</th><th></th><th>change</th><th></th></tr>\n",
		title);
	for (const struct line *line = lines; line < lines + count; line++) {
		put_element(writer, "<tr><td class=\"text\">", diff_phrase_row(line->row).text,
			    "</td>");
		put_element(writer, "<td class=\"text\">", diff_metric_names[line->metric],
			    "</td>");
		put_value(writer, line, 0);
		put_value(writer, line, 1);
		put_element(writer, "<td>", diff_phrase_change(figure_of(line)).text, "</td>");
		put_element(writer, "<td class=\"alarm\">",
			    figure_of(line)->is_over ? "past its limit" : "", "</td></tr>\n");
	}
	writer_put(writer, "</table></div>\n");
}

static void put_figures(struct writer *writer, const struct diff *diff)
{
	struct line *lines = xalloc((size_t)HASH_COUNT(diff->rows) * METRICS * sizeof(*lines));
	size_t count = 0, changed = 0, paired;

	for (const struct diff_row *row = diff->rows; row; row = row->hh.next) {
		for (enum diff_metric metric = 0; metric < METRICS; metric++) {
			if (!diff_figure_is_shown(&row->figures[metric], metric))
				continue;
			lines[count] = (struct line){ row, metric, count,
						      ratio_of(row->figures[metric].values) };
			count++;
		}
	}
	qsort(lines, count, sizeof(*lines), worst_first);
	while (changed < count && (figure_of(&lines[changed])->is_over ||
				   lines[changed].ratio >= 1 + CHANGED_PERCENT / 100.0))
		changed++;
	put_table(writer, "What changed", lines, changed);
	for (paired = changed; paired < count && lines[paired].ratio > 0;)
		paired++;
	put_table(writer, "Known in only one capture", lines + paired, count - paired);
	put_table(writer, "Within 5%", lines + changed, paired - changed);
	free(lines);
}

void diff_print_html(const struct diff *diff, const struct gate *gate, const char *error,
		     struct writer *writer)
{
	writer_put(writer, page_head);
	writer_put(writer, "<title>i915-trace diff</title>\n<style>\n");
	writer_put(writer, page_style);
	writer_put(writer,
		   "</style>\n</head>\n<body>\n<header><h1>i915-trace diff</h1><p id=\"about\">");
	if (diff->simulated)
		put_element(writer, "<span class=\"alarm\">", "SIMULATED GPU", "</span>");
	if (*diff->filter.text)
		put_element(writer, "<span class=\"alarm\">FILTERED: ", diff->filter.text,
			    "</span>");
	if (diff->names[0])
		put_element(writer, "Old is ", diff->names[0], ". ");
	put_element(writer, "New is ", diff->names[1], ". ");
	writer_put(writer,
		   "Times are medians unless marked p99. ~ is inferred, - unknown.</p></header>\n");

	writer_printf(writer, "<h2>%s</h2>\n<ul id=\"verdict\">\n",
		      gate->failed || error ? "Failed" : "Passed");
	if (error)
		put_element(writer, "<li>", error, "</li>\n");
	for_each_check(check, gate)
		if (check->result != CHECK_PASSED)
			put_element(writer,
				    check->result == CHECK_ACCEPTED ? "<li>Accepted: " : "<li>",
				    check_sentence(diff, check).text, "</li>\n");
	writer_put(writer, "</ul>\n");
	put_figures(writer, diff);
	writer_put(writer, "</body>\n</html>\n");
}
