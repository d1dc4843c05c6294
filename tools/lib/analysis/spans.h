/* SPDX-License-Identifier: MIT */
/* The report's section on GPU time by span name, stall reason, batch and frame. */
#ifndef ANALYSIS_SPANS_H
#define ANALYSIS_SPANS_H

#include "analysis/busy.h"
#include "analysis/figure.h"
#include "analysis/frames/presents.h"
#include "analysis/scope.h"
#include "analysis/span_matching.h"

/* For each table. Names past this limit share one row. */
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

	/* Of a frame. */
	uint64_t interval_ns; /* from the end of the one before, or 0 */
	const struct process *process;
	uint64_t first_serial; /* of the requests that ran it */
	uint64_t last_serial;
};

struct stretches {
	struct histogram gpu;
	struct stretch slowest[SLOWEST_STRETCHES];
	size_t slowest_count;
	struct stretch open;
};

struct spans {
	struct span_row *names;
	struct span_row *instants;
	struct span_row *stalls;
	bool overflowed;

	struct stretches batches;
	struct stretches frames;
	struct histogram frame_intervals; /* from the end of one to the end of the next */
	uint64_t batches_seen;
	uint64_t frames_seen;

	bool is_matching; /* the capture has requests to match them with */
	uint64_t matched_batches;
	uint64_t worst_excess_ns;

	bool frame_is_open;
	struct busy frame_busy;
	uint64_t frame_end_ns;
	uint64_t last_frame_end_ns;
};

extern const struct column span_columns[], stall_columns[], stretch_columns[], mesa_frame_columns[];

/* @match is the batch's request, or NULL. Returns whether the batch is within the scope. */
bool spans_add(struct spans *spans, const struct scope *scope, const struct span_batch *batch,
	       const struct span_match *match);
void spans_describe(struct spans *spans, const struct presents *presents, uint64_t unpaired,
		    struct figure *report);
void spans_free(struct spans *spans);

#endif
