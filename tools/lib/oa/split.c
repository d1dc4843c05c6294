// SPDX-License-Identifier: MIT
#include "oa/split.h"

#include "base/util.h"

static void end_stretch(struct oa_split *split)
{
	if (!split->open.intervals)
		return;
	split->stretch(split->context, &split->open, split->open_ticks, split->open_context);
	oa_deltas_merge(&split->total, &split->open);
	split->open = (struct oa_deltas){ 0 };
}

static struct oa_deltas *of_context(struct oa_split *split, uint32_t id)
{
	struct oa_context *context = hash_find(split->contexts, id);

	if (!context && HASH_COUNT(split->contexts) >= OA_CONTEXTS_MAX) {
		split->has_too_many_contexts |= id != OA_NO_CONTEXT;
		context = hash_find(split->contexts, id = OA_NO_CONTEXT);
	}
	if (!context) {
		context = xalloc(sizeof(*context));
		context->key = id;
		hash_add(split->contexts, context);
	}
	return &context->deltas;
}

static void check(struct oa_split *split, const struct oa_report *report)
{
	struct oa_deltas one = { 0 };
	int value;

	oa_deltas_add(&one, split->format, split->last_bytes, report->bytes,
		      report->ticks - split->last.ticks);
	value = oa_deltas_impossible(&one, split->format, split->device);
	if (value >= 0 && !split->impossible++) {
		split->first_impossible = split->total.intervals + split->open.intervals;
		split->first_impossible_value = value;
	}
}

/* An interval belongs to the context that was running at its start. */
static void add_interval(struct oa_split *split, const struct oa_report *report)
{
	uint64_t ticks = report->ticks - split->last.ticks;

	if (split->check)
		check(split, report);
	if (split->by_context)
		oa_deltas_add(of_context(split, split->last.context), split->format,
			      split->last_bytes, report->bytes, ticks);
	if (!split->stretch) {
		oa_deltas_add(&split->total, split->format, split->last_bytes, report->bytes,
			      ticks);
		return;
	}

	if (!split->open.intervals) {
		split->open_ticks = split->last.ticks;
		split->open_context = split->last.context;
	} else if (split->open_context != split->last.context) {
		split->open_context = OA_NO_CONTEXT;
	}
	oa_deltas_add(&split->open, split->format, split->last_bytes, report->bytes, ticks);
	if (report->ticks - split->open_ticks >= split->stretch_ticks)
		end_stretch(split);
}

void oa_split_add(struct oa_split *split, const struct oa_report *report)
{
	if (report->after_gap)
		end_stretch(split);
	else
		add_interval(split, report);
	split->last = *report;
	memcpy(split->last_bytes, report->bytes, split->format->size);
}

void oa_split_finish(struct oa_split *split)
{
	end_stretch(split);
}

void oa_split_free(struct oa_split *split)
{
	hash_free(split->contexts, free);
}
