// SPDX-License-Identifier: MIT
#include <stdlib.h>

#include "spans/utrace.h"
#include "spans/utrace_event.h"

static uint64_t steady(void *clock, uint64_t time_ns)
{
	return steady_clock_ns(clock, time_ns);
}

struct utrace *utrace_new(const struct source_sink *sink, const struct utrace_clock *clock)
{
	struct utrace *utrace = xalloc(sizeof(*utrace));

	utrace->clock = clock ? *clock : (struct utrace_clock){ steady, &utrace->steady };
	utrace->pairing.sink = sink;
	utrace->pairing.starts_frame = true;
	utrace->csv.separator = ',';
	for (unsigned int column = 0; column < CSV_COLUMNS; column++)
		utrace->csv.places[column] = column;
	return utrace;
}

void utrace_free(struct utrace *utrace)
{
	span_pairing_free(&utrace->pairing);
	free(utrace);
}

bool utrace_line(struct utrace *utrace, const char *line)
{
	static void (*const readers[])(struct utrace * utrace, const char *line) = {
		[DIALECT_TEXT] = utrace_text_line,
		[DIALECT_JSON] = utrace_json_line,
		[DIALECT_CSV] = utrace_csv_line,
	};

	for (enum dialect dialect = DIALECT_TEXT; dialect < ARRAY_SIZE(readers); ++dialect)
		if (!utrace->is_settled || utrace->dialect == dialect)
			readers[dialect](utrace, line);
	return utrace->is_settled;
}

bool utrace_was_seen(const struct utrace *utrace)
{
	return utrace->dialect;
}

bool utrace_has_spans(const struct utrace *utrace)
{
	return utrace->pairing.batches;
}

uint64_t utrace_finish(struct utrace *utrace)
{
	utrace_json_finish(utrace);
	span_pairing_end_batch(&utrace->pairing);
	return utrace->pairing.unpaired + utrace->pairing.carried_count;
}
