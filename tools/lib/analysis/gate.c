// SPDX-License-Identifier: MIT
#include "analysis/gate.h"

#include <math.h>

#include "base/text.h"

/* A count that falls by this share, and by this many, is of a run that did not do the same work. */
#define FEWER_SHARE 0.4
#define FEWER_COUNT 3

/* A request that is open for this many times the longest before it, and at least this long, has hung. */
#define HUNG_RATIO  10
#define HUNG_MIN_NS (200 * NS_PER_MS)

const char *const check_names[] = { "cut",   "loss",   "status", "reset", "gone",
				    "fewer", "growth", "max",	 "min" };

struct judge {
	struct gate *gate;
	const struct diff *diff;
	const struct gate_rules *rules;
};

/* Returns whether it has failed. */
static bool add(const struct judge *judge, struct check check, bool fails)
{
	struct gate *gate = judge->gate;

	if (fails)
		check.result = judge->rules->accepted >> check.kind & 1 ? CHECK_ACCEPTED :
									  CHECK_FAILED;
	gate->checks = xappend(gate->checks, gate->count, sizeof(*gate->checks));
	gate->checks[gate->count++] = check;
	gate->failed += check.result == CHECK_FAILED;
	return check.result == CHECK_FAILED;
}

static void add_figure(const struct judge *judge, enum check_kind kind, struct diff_row *row,
		       enum diff_metric metric, double bound, bool fails)
{
	struct gate *gate = judge->gate;

	fails = add(judge, (struct check){ kind, .row = row, .metric = metric, .bound = bound },
		    fails);
	gate->was_checked[kind][metric] = true;
	gate->figures_checked++;
	gate->figures_over += fails;
	row->figures[metric].is_over |= fails;
}

static bool has_fallen(double before, double after)
{
	return before - after >= FEWER_COUNT && before - after > FEWER_SHARE * before;
}

static bool ends_in_a_hang(const struct diff_capture captures[2])
{
	uint64_t usual_ns = MAX(MAX(captures[0].longest_ns, captures[0].open_ns),
				captures[1].longest_ns);

	return captures[1].open_ns > HUNG_MIN_NS && captures[1].open_ns / HUNG_RATIO > usual_ns;
}

static void judge_captures(const struct judge *judge)
{
	const struct diff_capture *captures = judge->diff->captures;

	for (int side = !captures[0].is_present; side < 2; side++) {
		const struct diff_capture *capture = &captures[side];

		add(judge, (struct check){ CHECK_CUT, .side = side },
		    capture->is_cut || (side && ends_in_a_hang(captures)));
		add(judge, (struct check){ CHECK_LOSS, .side = side },
		    capture->has_losses || capture->switched_off);
		if (capture->exit_status >= 0)
			add(judge, (struct check){ CHECK_STATUS, .side = side },
			    capture->exit_status);
	}
	if (captures[1].innocent_resets > captures[0].innocent_resets)
		add(judge, (struct check){ CHECK_RESET, .side = 1 }, true);
	if (captures[0].batches)
		add(judge,
		    (struct check){ captures[1].batches ? CHECK_FEWER : CHECK_GONE, .side = 1 },
		    !captures[1].batches ||
			    has_fallen((double)captures[0].batches, (double)captures[1].batches));
}

/* The driver balances load between the engines of a class. */
static bool has_moved_within_class(const struct diff *diff, const struct diff_row *engine)
{
	size_t length = strlen(engine->name) - 1;
	double counts[2] = { 0 };

	for (const struct diff_row *row = diff->rows; row; row = row->hh.next)
		if (row->kind == DIFF_ENGINE && !strncmp(row->name, engine->name, length) &&
		    !text_after(row->name, "ring"))
			for (int side = 0; side < 2; side++)
				counts[side] += fmax(row->figures[METRIC_COUNT].values[side], 0);
	return counts[1] > 0 && !has_fallen(counts[0], counts[1]);
}

/* Returns false if the row has gone, so that there is no more to say of its growth. */
static bool judge_presence(const struct judge *judge, const struct diff_row *row)
{
	const double *counts = row->figures[METRIC_COUNT].values;
	bool is_gone = !row->sides[1].is_present || counts[1] == 0;

	/* Spans come and go with what a program draws, so only their batches are counted. */
	if (row->kind == DIFF_SPAN || !(counts[0] > 0))
		return row->sides[1].is_present;
	if (row->kind == DIFF_ENGINE && has_moved_within_class(judge->diff, row))
		return !is_gone;
	if (is_gone || (!has_fallen(counts[0], counts[1]) &&
			4 * row->sides[1].members <= 3 * row->sides[0].members))
		add(judge, (struct check){ CHECK_GONE, .row = row }, true);
	else
		add(judge, (struct check){ CHECK_FEWER, .row = row },
		    has_fallen(counts[0], counts[1]));
	return !is_gone;
}

static bool is_wait(enum diff_metric metric)
{
	return metric == METRIC_WAIT || metric == METRIC_WAIT_P99;
}

static bool has_grown(const struct growth_limit *limit, double before, double after)
{
	return after - before > limit->amount && after - before > before * limit->percent / 100;
}

/* What the old does not have caused no reset. */
static void judge_resets(const struct judge *judge, struct diff_row *row)
{
	const double *values = row->figures[METRIC_RESETS].values;

	judge->gate->was_checked[CHECK_GROWTH][METRIC_RESETS] |= !isnan(values[1]);
	if (has_grown(&judge->rules->limits[METRIC_RESETS], fmax(values[0], 0), values[1]) &&
	    isnan(judge->rules->max[METRIC_RESETS]))
		add_figure(judge, CHECK_RESET, row, METRIC_RESETS, NAN, true);
}

/* Whether the other capture has waits of a kind that this one could not have seen. */
static bool is_blind(const struct diff *diff, int side, enum diff_metric metric)
{
	return is_wait(metric) && !diff->captures[side].sees_fence_waits &&
	       diff->captures[!side].has_fence_waits;
}

static void judge_growth(const struct judge *judge, struct diff_row *row, enum diff_metric metric)
{
	const struct growth_limit *limit = &judge->rules->limits[metric];
	const double *values = row->figures[metric].values;
	bool is_unseen = is_blind(judge->diff, 1, metric);
	/* Then a row that has no such figure had none of it. */
	bool would_be_seen = is_wait(metric) ?
				     judge->diff->captures[1].has_waits :
				     metric_is_bytes(metric) && judge->diff->captures[1].has_memory;

	if (isnan(limit->percent) || isnan(values[0]) || metric == METRIC_RESETS ||
	    is_blind(judge->diff, 0, metric))
		return;
	if (!is_unseen && !isnan(values[1]))
		add_figure(judge, CHECK_GROWTH, row, metric, NAN,
			   has_grown(limit, values[0], values[1]));
	else if (is_unseen || !would_be_seen)
		add(judge, (struct check){ CHECK_GONE, .row = row, .metric = metric }, true);
}

/* A figure that should be there and is unknown is within no bound. No waits at all are within any. */
static void judge_bounds(const struct judge *judge, struct diff_row *row, enum diff_metric metric)
{
	const struct gate_rules *rules = judge->rules;
	double value = row->figures[metric].values[1];
	bool is_of_spans = metric == METRIC_SPAN || metric == METRIC_SPAN_P99;

	if (!row->sides[1].is_present || is_of_spans != (row->kind == DIFF_SPAN))
		return;
	/* Few rows have frames or memory, and a screen has no other figure. The total speaks for the rest. */
	if (isnan(value) &&
	    (row->kind == DIFF_SCREEN ||
	     ((metric_is_of_frames(metric) || metric_is_bytes(metric)) && row->kind != DIFF_GPU)))
		return;
	if (isnan(value) && is_wait(metric) && judge->diff->captures[1].has_waits)
		value = 0;
	if (isnan(value) && row->sides[1].count == 0 && row->kind != DIFF_GPU)
		return;

	if (!isnan(rules->max[metric]))
		add_figure(judge, CHECK_MAX, row, metric, rules->max[metric],
			   !(value <= rules->max[metric]));
	if (!isnan(rules->min[metric]) &&
	    (row->kind == DIFF_GPU || row->kind == DIFF_SPAN ||
	     (kind_is_of_processes(row->kind) && rules->min_is_for_processes)))
		add_figure(judge, CHECK_MIN, row, metric, rules->min[metric],
			   !(value >= rules->min[metric]));
}

void gate_judge(struct gate *gate, struct diff *diff, const struct gate_rules *rules)
{
	const struct judge judge = { gate, diff, rules };

	judge_captures(&judge);
	for (struct diff_row *row = diff->rows; row; row = row->hh.next) {
		bool is_compared = row->kind != DIFF_GPU && judge_presence(&judge, row);

		if (row->kind != DIFF_GPU)
			judge_resets(&judge, row);
		for (enum diff_metric metric = 0; metric < METRICS; metric++) {
			if (is_compared)
				judge_growth(&judge, row, metric);
			judge_bounds(&judge, row, metric);
		}
	}
}

void gate_free(struct gate *gate)
{
	free(gate->checks);
}
