// SPDX-License-Identifier: MIT
/*
 * Recent intervals are kept exactly. Older ones are merged in pairs into spans
 * that are only partly busy, so memory is bounded. The total is exact unless an
 * interval ends or begins inside such a span, where it is prorated.
 */
#include "analysis/busy.h"

#include <stdlib.h>
#include <string.h>

#include "base/util.h"

#define SPANS_MAX 2048

struct busy_span {
	uint64_t start_ns;
	uint64_t end_ns;
	uint64_t busy_ns;
};

static void merge_older_half(struct busy *busy)
{
	const size_t pairs = SPANS_MAX / 4;
	struct busy_span *spans = busy->spans;

	for (size_t i = 0; i < pairs; i++)
		spans[i] = (struct busy_span){ spans[2 * i].start_ns, spans[2 * i + 1].end_ns,
					       spans[2 * i].busy_ns + spans[2 * i + 1].busy_ns };
	memmove(spans + pairs, spans + 2 * pairs, (busy->count - 2 * pairs) * sizeof(*spans));
	busy->count -= pairs;
}

/* How much of @span's busy time lies outside the interval. */
static uint64_t outside(const struct busy_span *span, uint64_t start_ns, uint64_t end_ns)
{
	uint64_t length = span->end_ns - span->start_ns;
	uint64_t left = length - (MIN(span->end_ns, end_ns) - MAX(span->start_ns, start_ns));

	return span->busy_ns == length ? left :
					 (uint64_t)((__uint128_t)left * span->busy_ns / length);
}

void busy_add(struct busy *busy, uint64_t start_ns, uint64_t end_ns)
{
	struct busy_span joined = { start_ns, end_ns, end_ns - start_ns };
	size_t first, after;

	if (start_ns >= end_ns)
		return;
	if (busy->count == SPANS_MAX)
		merge_older_half(busy);
	if (busy->count == busy->capacity) {
		busy->capacity = busy->capacity * 2 ?: 4;
		busy->spans = xgrow(busy->spans, busy->capacity, sizeof(*busy->spans));
	}

	for (after = busy->count; after && busy->spans[after - 1].start_ns >= end_ns;)
		after--;
	for (first = after; first && busy->spans[first - 1].end_ns > start_ns; first--) {
		const struct busy_span *span = &busy->spans[first - 1];

		joined.start_ns = MIN(joined.start_ns, span->start_ns);
		joined.end_ns = MAX(joined.end_ns, span->end_ns);
		joined.busy_ns += outside(span, start_ns, end_ns);
		busy->total_ns -= span->busy_ns;
	}

	if (after < busy->count)
		memmove(busy->spans + first + 1, busy->spans + after,
			(busy->count - after) * sizeof(*busy->spans));
	busy->spans[first] = joined;
	busy->count = first + 1 + (busy->count - after);
	busy->total_ns += joined.busy_ns;
}

void busy_free(struct busy *busy)
{
	free(busy->spans);
}
