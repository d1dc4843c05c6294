// SPDX-License-Identifier: MIT
/* A comparison's figures and failures, in words. */
#include <inttypes.h>
#include <math.h>
#include <stdio.h>

#include "base/text.h"
#include "output/diff.h"

bool diff_figure_is_shown(const struct diff_figure *figure, enum diff_metric metric)
{
	double larger = fmax(figure->values[0], figure->values[1]);

	return metric == METRIC_RESETS ? larger > 0 : !isnan(larger);
}

double diff_change_percent(const struct diff_figure *figure)
{
	return figure->values[1] == figure->values[0] ?
		       0 :
		       100 * (figure->values[1] / figure->values[0] - 1);
}

static struct phrase in_units(double value, enum diff_metric metric)
{
	struct phrase phrase;

	if (metric_is_time(metric))
		return phrase_duration((uint64_t)fmin(value, 1e19));
	if (metric_is_bytes(metric))
		return phrase_bytes((uint64_t)fmin(value, 1e19));
	snprintf(phrase.text, sizeof(phrase.text), metric == METRIC_BUSY ? "%.1f%%" : "%.0f",
		 value);
	return phrase;
}

struct phrase diff_phrase_value(const struct diff_figure *figure, enum diff_metric metric, int side)
{
	if (isnan(figure->values[side]))
		return phrase_unknown;
	return phrase_marked(in_units(figure->values[side], metric), figure->is_inferred);
}

struct phrase diff_phrase_change(const struct diff_figure *figure)
{
	struct phrase phrase = phrase_unknown;

	if (isfinite(diff_change_percent(figure)))
		snprintf(phrase.text, sizeof(phrase.text), "%+.1f%%", diff_change_percent(figure));
	return phrase;
}

struct phrase diff_phrase_row(const struct diff_row *row)
{
	struct phrase phrase;

	snprintf(phrase.text, sizeof(phrase.text), "%s %.160s", diff_kind_names[row->kind],
		 phrase_text(row->name).text);
	return phrase;
}

struct phrase check_subject(const struct check *check)
{
	if (check->row)
		return diff_phrase_row(check->row);
	return check->side ? (struct phrase){ "the new capture" } :
			     (struct phrase){ "the old capture" };
}

static void add_losses(struct sentence *out, const struct diff_capture *capture)
{
	char name[EVENT_NAME_SIZE];

	if (capture->lost_events)
		TEXT_APPEND(out->text, " lost %" PRIu64 " events", capture->lost_events);
	else if (capture->has_losses)
		TEXT_APPEND(out->text, " lost events, or has damaged parts; its report says which");
	else
		TEXT_APPEND(out->text, " lost events that were switched off part-way:");
	for_each_bit(id, capture->has_losses ? 0 : capture->switched_off)
		TEXT_APPEND(out->text, " %s", event_name(name, id));
}

static void add_capture_fault(struct sentence *out, const struct diff *diff,
			      const struct check *check)
{
	const struct diff_capture *capture = &diff->captures[check->side];

	if (check->kind == CHECK_CUT && capture->is_cut)
		TEXT_APPEND(out->text, " is cut short");
	else if (check->kind == CHECK_CUT)
		TEXT_APPEND(out->text,
			    " is cut short, with a request that had been open for over %s",
			    phrase_duration(capture->open_ns).text);
	else if (check->kind == CHECK_LOSS)
		add_losses(out, capture);
	else if (check->kind == CHECK_STATUS)
		TEXT_APPEND(out->text, " is of a command that failed, with exit status %d",
			    capture->exit_status);
	else if (check->kind == CHECK_RESET)
		TEXT_APPEND(out->text, " has a GPU reset that none of its requests caused");
	else
		TEXT_APPEND(out->text,
			    " has %" PRIu64 " batches of spans, where the old has %" PRIu64,
			    capture->batches, diff->captures[0].batches);
}

static void add_row_fault(struct sentence *out, const struct check *check)
{
	const struct diff_figure *figure = &check->row->figures[check->metric];
	const char *metric = diff_metric_names[check->metric];
	struct phrase old = diff_phrase_value(figure, check->metric, 0),
		      new = diff_phrase_value(figure, check->metric, 1);

	if (check->kind == CHECK_GONE && check->metric == METRIC_COUNT && !(figure->values[1] > 0))
		TEXT_APPEND(out->text, " has %s requests in the old capture, and none in the new",
			    old.text);
	else if (check->kind == CHECK_GONE && check->metric == METRIC_COUNT)
		TEXT_APPEND(out->text,
			    ": %u processes had that name in the old capture, and %u in the new",
			    check->row->sides[0].members, check->row->sides[1].members);
	else if (check->kind == CHECK_GONE)
		TEXT_APPEND(out->text, ": %s is unknown in the new capture", metric);
	else if (check->kind == CHECK_FEWER)
		TEXT_APPEND(out->text, ": its count of requests fell from %s to %s", old.text,
			    new.text);
	else if (check->kind == CHECK_MAX || check->kind == CHECK_MIN)
		TEXT_APPEND(out->text, ": %s is %s, and must be at %s %s", metric,
			    isnan(figure->values[1]) ? "unknown" : new.text,
			    check->kind == CHECK_MAX ? "most" : "least",
			    in_units(check->bound, check->metric).text);
	else if (isfinite(diff_change_percent(figure)))
		TEXT_APPEND(out->text, ": %s went from %s to %s (%s)", metric, old.text, new.text,
			    diff_phrase_change(figure).text);
	else
		TEXT_APPEND(out->text, ": %s went from %s to %s", metric,
			    isnan(figure->values[0]) ? "none" : old.text, new.text);
}

struct sentence check_sentence(const struct diff *diff, const struct check *check)
{
	struct sentence sentence = { "" };

	TEXT_APPEND(sentence.text, "%s", check_subject(check).text);
	if (check->row)
		add_row_fault(&sentence, check);
	else
		add_capture_fault(&sentence, diff, check);
	TEXT_APPEND(sentence.text, ".");
	return sentence;
}
