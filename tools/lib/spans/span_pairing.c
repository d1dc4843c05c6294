// SPDX-License-Identifier: MIT
#include "spans/span_pairing.h"

#include <stdlib.h>

#include "base/hash.h"

#define NONE UINT32_MAX

struct mark {
	uint64_t key; /* hash of the name */
	uint64_t time_ns;
	uint32_t line;
	uint32_t name; /* offset in the batch's text; the parameters follow the name */
	uint32_t params_size;
	uint32_t link; /* for an end, its begin; for a begin, the previous open begin */
	enum mark_kind kind;
	bool is_paired;
};

void params_add(struct params *params, const char *key, size_t key_length, const char *value,
		size_t value_length)
{
	char *out = params->text + params->size;

	key_length = MIN(key_length, SPAN_NAME_SIZE - 1);
	value_length = MIN(value_length, SPAN_VALUE_SIZE - 1);
	if (!key_length || params->size + key_length + value_length + 3 > sizeof(params->text))
		return;

	out = mempcpy(out, key, key_length);
	*out++ = '\0';
	for (const char *other = params->text; other < params->text + params->size;
	     other = param_value(param_value(other)))
		if (!strcmp(other, params->text + params->size))
			return;
	out = mempcpy(out, value, value_length);
	*out++ = '\0';
	params->size = out - params->text;
}

static char *reserve(struct span_pairing *marks, size_t size)
{
	marks->text = xextend(marks->text, &marks->text_capacity, marks->text_size + size, 1);
	marks->text_size += size;
	return marks->text + marks->text_size - size;
}

void span_pairing_add(struct span_pairing *marks, enum mark_kind kind, const char *name,
		      uint64_t time_ns, const struct params *params)
{
	char *out;

	if (marks->count == BATCH_MARKS_MAX || marks->text_size > BATCH_TEXT_MAX)
		span_pairing_end_batch(marks);

	marks->marks = xextend(marks->marks, &marks->capacity, marks->count, sizeof(*marks->marks));
	marks->marks[marks->count] = (struct mark){ hash_text(name),  time_ns,	    marks->count,
						    marks->text_size, params->size, .kind = kind };
	marks->count++;

	out = reserve(marks, strlen(name) + 1 + params->size + 1);
	*(char *)mempcpy(stpcpy(out, name) + 1, params->text, params->size) = '\0';
}

static int by_line(const void *first, const void *second)
{
	const struct mark *a = first, *b = second;

	return COMPARE(a->key, b->key) ?: COMPARE(a->line, b->line);
}

static int by_time(const void *first, const void *second)
{
	const struct mark *a = first, *b = second;

	return COMPARE(a->time_ns, b->time_ns) ?: COMPARE(a->line, b->line);
}

/* Pairs each end with the latest open begin. Returns the number of ends with no earlier begin. */
static size_t pair(struct mark *group, size_t count, size_t carried)
{
	uint32_t open = NONE;
	size_t faults = 0;

	for (uint32_t i = 0; i < count; i++) {
		struct mark *mark = &group[i];

		mark->is_paired = false;
		mark->link = open;
		if (mark->kind == MARK_BEGIN) {
			open = i;
		} else if (mark->kind == MARK_END && open != NONE &&
			   group[open].time_ns <= mark->time_ns) {
			mark->is_paired = group[open].is_paired = true;
			open = group[open].link;
		} else if (mark->kind == MARK_END && open == NONE && carried) {
			carried--;
		} else if (mark->kind == MARK_END) {
			faults++;
		}
	}
	return faults;
}

/*
 * Pair in line order first, because a draw can begin before the previous one has left the pipeline.
 * Fall back to time order if that pairs more, as when the lines have been reordered.
 */
static void pair_one_name(const struct span_pairing *marks, struct mark *group, size_t count)
{
	size_t faults, carried = 0;

	for (size_t i = 0; i < marks->carried_count; i++)
		carried += marks->carried[i].key == group->key;
	faults = pair(group, count, carried);
	if (!faults)
		return;
	qsort(group, count, sizeof(*group), by_time);
	if (pair(group, count, carried) < faults)
		return;
	qsort(group, count, sizeof(*group), by_line);
	pair(group, count, carried);
}

static void drop_carried(struct span_pairing *marks, size_t index)
{
	memmove(&marks->carried[index], &marks->carried[index + 1],
		(--marks->carried_count - index) * sizeof(*marks->carried));
}

static void carry(struct span_pairing *marks, const struct mark *begin)
{
	if (marks->carried_count == CARRIED_MAX) {
		drop_carried(marks, 0);
		marks->unpaired++;
	}
	marks->carried[marks->carried_count++] = (struct carried){ begin->key, begin->time_ns };
}

static uint64_t take_carried(struct span_pairing *marks, const struct mark *end)
{
	for (size_t i = marks->carried_count; i--;) {
		struct carried begin = marks->carried[i];

		if (begin.key == end->key && begin.time_ns <= end->time_ns) {
			drop_carried(marks, i);
			return begin.time_ns;
		}
	}
	marks->unpaired++;
	return NO_TIME;
}

static const char *params_of(const struct span_pairing *marks, const struct mark *mark)
{
	return param_value(marks->text + mark->name);
}

/* Stores the spans for marks that share a name at @span. Returns the next free entry. */
static struct span *make_spans(struct span_pairing *marks, struct mark *group, size_t count,
			       struct span *span)
{
	pair_one_name(marks, group, count);
	for (const struct mark *mark = group; mark < group + count; mark++) {
		const struct mark *begin = mark->kind == MARK_END && mark->is_paired ?
						   &group[mark->link] :
						   mark;

		if (mark->kind == MARK_BEGIN) {
			if (!mark->is_paired)
				carry(marks, mark);
			continue;
		}

		/* Intel's drivers put the parameters on the end, and others on the begin. */
		*span = (struct span){
			marks->text + mark->name,
			params_of(marks, mark->params_size ? mark : begin),
			begin->time_ns,
			mark->time_ns,
			mark->time_ns - begin->time_ns,
			.depth = begin->line, /* a sort key, until nest() sets the depth */
			.is_instant = mark->kind == MARK_INSTANT,
		};
		if (mark->kind == MARK_END && !mark->is_paired) {
			span->begin_ns = take_carried(marks, mark);
			span->self_ns = NO_TIME;
		}
		span += span->begin_ns != NO_TIME;
	}
	return span;
}

static int outermost_first(const void *first, const void *second)
{
	const struct span *a = first, *b = second;

	return COMPARE(a->begin_ns, b->begin_ns)     ?:
		       COMPARE(b->end_ns, a->end_ns) ?:
						       COMPARE(a->depth, b->depth);
}

static void nest(struct span_batch *batch, struct span *spans)
{
	struct parent {
		struct span *span;
		uint64_t covered_ns; /* the latest end of its children so far */
	} *parents = xgrow(NULL, batch->count, sizeof(*parents));
	uint32_t depth = 0;

	qsort(spans, batch->count, sizeof(*spans), outermost_first);
	for (struct span *span = spans; span < spans + batch->count; span++) {
		bool is_carried = span->self_ns == NO_TIME;

		batch->begin_ns = MIN(batch->begin_ns, is_carried ? span->end_ns : span->begin_ns);
		batch->end_ns = MAX(batch->end_ns, span->end_ns);
		span->depth = 0;
		if (is_carried)
			continue;

		while (depth && parents[depth - 1].span->end_ns < span->end_ns)
			depth--;
		if (depth && span->end_ns > parents[depth - 1].covered_ns) {
			struct parent *parent = &parents[depth - 1];

			parent->span->self_ns -= span->end_ns -
						 MAX(span->begin_ns, parent->covered_ns);
			parent->covered_ns = span->end_ns;
		}
		span->depth = depth;
		if (span->end_ns > span->begin_ns)
			parents[depth++] = (struct parent){ span, span->begin_ns };
	}
	free(parents);
}

void span_pairing_end_batch(struct span_pairing *marks)
{
	struct span_batch batch = { marks->batches, marks->frame, marks->starts_frame,
				    .begin_ns = NO_TIME };
	struct span *spans, *end;

	if (!marks->count)
		return;

	end = spans = xgrow(NULL, marks->count, sizeof(*spans));
	qsort(marks->marks, marks->count, sizeof(*marks->marks), by_line);
	for (size_t first = 0, next = 0; first < marks->count; first = next) {
		while (next < marks->count && marks->marks[next].key == marks->marks[first].key)
			next++;
		end = make_spans(marks, marks->marks + first, next - first, end);
	}

	batch.spans = spans;
	batch.count = end - spans;
	if (batch.count) {
		nest(&batch, spans);
		if (marks->sink->batch)
			marks->sink->batch(marks->sink->context, &batch);
		marks->batches++;
		marks->starts_frame = false;
	}
	free(spans);
	marks->count = marks->text_size = 0;
}

void span_pairing_forget(struct span_pairing *marks)
{
	marks->count = marks->text_size = marks->carried_count = marks->unpaired = 0;
}

void span_pairing_free(struct span_pairing *marks)
{
	free(marks->marks);
	free(marks->text);
}
