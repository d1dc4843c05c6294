/* SPDX-License-Identifier: MIT */
/* GPU time by span name, stall reason, batch and frame. Zeroed, it is empty. */
#ifndef ANALYSIS_SPANS_H
#define ANALYSIS_SPANS_H

#include "analysis/busy.h"
#include "analysis/histogram.h"
#include "base/hash.h"
#include "spans/span.h"

/* In each table. Later ones share one row. */
#define SPAN_NAMES_MAX	  4096
#define SLOWEST_STRETCHES 10

struct span_row {
	uint64_t key;
	char name[SPAN_VALUE_SIZE];
	struct histogram durations;
	uint64_t self_ns; /* NO_TIME if some crossed from one batch to another */

	struct share {
		uint64_t serial;
		uint64_t self_ns;
	} shares[2];
	UT_hash_handle hh;
};

/* A batch or a frame. */
struct stretch {
	uint64_t number;
	uint64_t begin_ns;
	uint64_t gpu_ns;
	const struct span_row *most; /* the name with the most self time in it, or NULL */
	uint64_t most_ns;
};

struct stretches {
	struct histogram gpu;
	struct stretch slowest[SLOWEST_STRETCHES];
	size_t slowest_count;
	struct stretch open;
};

struct spans {
	/* After spans_finish(), each is in the order to show it. */
	struct span_row *names;
	struct span_row *instants;
	struct span_row *stalls;
	bool overflowed;

	struct stretches batches;
	struct stretches frames;
	struct histogram frame_intervals; /* from the end of one to the end of the next */
	uint64_t batches_seen;
	uint64_t frames_seen;

	bool frame_is_open;
	struct busy frame_busy;
	uint64_t frame_end_ns;
	uint64_t last_frame_end_ns;
};

/* A batch that is not @selected only marks where frames begin. */
void spans_add(struct spans *spans, const struct span_batch *batch, bool selected);
void spans_finish(struct spans *spans);
void spans_free(struct spans *spans);

/* A program that never ends a frame still has a frame 0, so one alone does not count. */
static inline bool spans_have_frames(const struct spans *spans)
{
	return spans->frames_seen > 1;
}

#endif
