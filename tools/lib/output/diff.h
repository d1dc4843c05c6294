/* SPDX-License-Identifier: MIT */
/* A judged comparison, in each format. */
#ifndef OUTPUT_DIFF_H
#define OUTPUT_DIFF_H

#include "analysis/gate.h"
#include "base/phrase.h"
#include "output/writer.h"

/* @error is why the gate has failed besides its checks, or NULL. */
typedef void diff_print_fn(const struct diff *diff, const struct gate *gate, const char *error,
			   struct writer *writer);
diff_print_fn diff_print_text, diff_print_json, diff_print_junit, diff_print_html;

/* diff_phrases.c */
/* To people, who need not be told that there were no resets. */
bool diff_figure_is_shown(const struct diff_figure *figure, enum diff_metric metric);
double diff_change_percent(const struct diff_figure *figure);
struct phrase diff_phrase_value(const struct diff_figure *figure, enum diff_metric metric,
				int side);
struct phrase diff_phrase_change(const struct diff_figure *figure);
struct phrase diff_phrase_row(const struct diff_row *row);
/* What a check is of, as "engine rcs0" or "the new capture". */
struct phrase check_subject(const struct check *check);
/* Of a check that has not passed. */
struct sentence check_sentence(const struct diff *diff, const struct check *check);

#endif
