/* SPDX-License-Identifier: MIT */
/* What a finished batch's timestamps say. */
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

/* Moves @stamp, which starts zeroed, on to the next that the GPU wrote. Returns false at the end. */
bool stamp_next(const struct i915_span_batch *batch, struct stamp *stamp);

/* How many spans never got their end. */
unsigned int spans_unfinished(const struct i915_span_batch *batch);

/* Complains of the first failure. */
void output_flush(struct writer *writer, bool *has_complained);

#endif
