// SPDX-License-Identifier: MIT
#include "analysis/spans.h"

#include <stdio.h>
#include <stdlib.h>

#include "analysis/ranking.h"

enum {
	BATCH_SHARE,
	FRAME_SHARE
};

static struct span_row *get_row(struct spans *spans, struct span_row **table, const char *name)
{
	struct span_row *row = hash_find(*table, hash_text(name));

	if (!row && HASH_COUNT(*table) >= SPAN_NAMES_MAX) {
		spans->overflowed = true;
		name = "(others)";
		row = hash_find(*table, hash_text(name));
	}
	if (!row) {
		row = xalloc(sizeof(*row));
		row->key = hash_text(name);
		snprintf(row->name, sizeof(row->name), "%s", name);
		hash_add(*table, row);
	}
	return row;
}

/* Mesa prints the flags, " : " and the reason, or has a parameter for it. */
static const char *reason_of(const struct span *stall)
{
	const char *reason = param_find(stall->params, "reason") ?:
				     param_find(stall->params, "reason1");
	const char *text = param_find(stall->params, "unstructured");

	if (!reason && text)
		reason = strstr(text, ": ") ? strstr(text, ": ") + 2 : text;
	return reason && *reason ? reason : "unknown";
}

static void add_share(struct stretches *stretches, struct span_row *row, struct share *share,
		      uint64_t self_ns)
{
	if (share->serial != stretches->gpu.count)
		*share = (struct share){ stretches->gpu.count, 0 };
	share->self_ns += self_ns;
	if (share->self_ns > stretches->open.most_ns) {
		stretches->open.most = row;
		stretches->open.most_ns = share->self_ns;
	}
}

static void add_span(struct spans *spans, const struct span *span)
{
	struct span_row *row = get_row(spans, span->is_instant ? &spans->instants : &spans->names,
				       span->name);
	uint64_t duration_ns = span->end_ns - span->begin_ns;

	histogram_add(&row->durations, duration_ns, false);
	if (span->is_instant)
		return;
	if (!strcmp(span->name, "stall"))
		histogram_add(&get_row(spans, &spans->stalls, reason_of(span))->durations,
			      duration_ns, false);

	if (__builtin_add_overflow(row->self_ns, span->self_ns, &row->self_ns))
		row->self_ns = NO_TIME;
	if (span->self_ns != NO_TIME) {
		add_share(&spans->batches, row, &row->shares[BATCH_SHARE], span->self_ns);
		add_share(&spans->frames, row, &row->shares[FRAME_SHARE], span->self_ns);
	}
}

static uint64_t gpu_time_of(const struct stretch *stretch)
{
	return stretch->gpu_ns;
}

static void close_stretch(struct stretches *stretches, uint64_t gpu_ns)
{
	stretches->open.gpu_ns = gpu_ns;
	histogram_add(&stretches->gpu, gpu_ns, false);
	ranking_offer(stretches->slowest, stretches->slowest_count, &stretches->open, gpu_time_of);
}

static void close_frame(struct spans *spans)
{
	uint64_t last_end_ns = spans->last_frame_end_ns;

	spans->last_frame_end_ns = spans->frame_end_ns;
	if (!spans->frame_is_open)
		return;

	close_stretch(&spans->frames, spans->frame_busy.total_ns);
	if (last_end_ns && spans->frame_end_ns > last_end_ns)
		histogram_add(&spans->frame_intervals, spans->frame_end_ns - last_end_ns, false);
	busy_free(&spans->frame_busy);
	spans->frame_busy = (struct busy){ 0 };
	spans->frame_end_ns = 0;
	spans->frame_is_open = false;
}

void spans_add(struct spans *spans, const struct span_batch *batch, bool selected)
{
	spans->batches_seen++;
	if (batch->starts_frame) {
		spans->frames_seen++;
		close_frame(spans);
	}
	if (!selected)
		return;

	spans->batches.open = (struct stretch){ batch->number, .begin_ns = batch->begin_ns };
	if (!spans->frame_is_open)
		spans->frames.open = (struct stretch){ batch->frame, .begin_ns = batch->begin_ns };
	spans->frame_is_open = true;
	spans->frame_end_ns = MAX(spans->frame_end_ns, batch->end_ns);
	busy_add(&spans->frame_busy, batch->begin_ns, batch->end_ns);

	for (size_t i = 0; i < batch->count; i++)
		add_span(spans, &batch->spans[i]);
	close_stretch(&spans->batches, batch->end_ns - batch->begin_ns);
}

static int longest_first(const struct span_row *a, const struct span_row *b)
{
	return COMPARE(b->durations.sum, a->durations.sum) ?: strcmp(a->name, b->name);
}

static void sort_rows(struct span_row **table)
{
	HASH_SORT(*table, longest_first);
}

void spans_finish(struct spans *spans)
{
	close_frame(spans);
	sort_rows(&spans->names);
	sort_rows(&spans->instants);
	sort_rows(&spans->stalls);
}

static void free_row(struct span_row *row)
{
	histogram_free(&row->durations);
	free(row);
}

void spans_free(struct spans *spans)
{
	hash_free(spans->names, free_row);
	hash_free(spans->instants, free_row);
	hash_free(spans->stalls, free_row);
	histogram_free(&spans->batches.gpu);
	histogram_free(&spans->frames.gpu);
	histogram_free(&spans->frame_intervals);
	busy_free(&spans->frame_busy);
}
