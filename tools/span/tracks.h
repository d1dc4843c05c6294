/* SPDX-License-Identifier: MIT */
/* Writes finished batches as a Perfetto trace on CLOCK_MONOTONIC. It is valid after every batch. */
#ifndef SPAN_TRACKS_H
#define SPAN_TRACKS_H

#include "batch.h"
#include "output/perfetto.h"

struct tracks {
	struct perfetto perfetto;
	uint64_t process;
	struct lanes engines[CLASS_COMPUTE + 2];
	bool has_complained;
	bool lacks_clock;
	struct writer writer;
};

/* Zero @tracks first. */
void tracks_open(struct tracks *tracks, int fd);
void tracks_batch(struct tracks *tracks, const struct i915_span_batch *batch);

#endif
