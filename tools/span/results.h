/* SPDX-License-Identifier: MIT */
/* Reads the timestamps of a finished batch. */
#ifndef SPAN_RESULTS_H
#define SPAN_RESULTS_H

#include "batch.h"
#include "output/writer.h"

struct stamp {
	bool is_end;
	const char *name;
	const char *params;
	uint64_t ticks;
	uint64_t
		time_ns; /* the GPU's clock may wrap between batches, as in Mesa, but not inside one */

	unsigned int index;
	size_t text_offset;
};

/* Advances to the next timestamp that the GPU wrote, or returns false. Zero @stamp to start. */
bool stamp_next(const struct i915_span_batch *batch, struct stamp *stamp);

/* Counts the spans whose end timestamp the GPU never wrote. */
unsigned int spans_unfinished(const struct i915_span_batch *batch);

/* Reports only the first write error. */
void output_flush(struct writer *writer, bool *has_complained);

#endif
