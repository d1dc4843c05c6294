/* SPDX-License-Identifier: MIT */
/*
 * Finds the request that ran each batch of spans: the first of the command's to
 * complete that was in flight for all of it. Zeroed but for its observer, it is empty.
 */
#ifndef ANALYSIS_SPAN_MATCHING_H
#define ANALYSIS_SPAN_MATCHING_H

#include "model/timeline.h"
#include "spans/span.h"

/* What is kept of a request. */
struct tie {
	uint64_t serial;
	uint64_t submit_ns;
	uint64_t complete_ns;
	const struct engine *engine;
	const struct process *process;
	uint32_t ctx;
	uint32_t seqno;
	bool is_taken;
};

struct ties {
	/* @tie is NULL if no request fits. */
	void (*tied)(void *context, const struct span_batch *batch, const struct tie *tie);
	void *context;

	struct tie *requests; /* by completion */
	size_t count;
	size_t capacity;
	struct held_batch *held;
	size_t held_bytes;
	struct outsider *outsiders;
};

/* That process is not the command, nor started by it. */
void ties_exclude(struct ties *ties, uint64_t pid);
void ties_add_request(struct ties *ties, const struct request *request);
void ties_add_batch(struct ties *ties, const struct span_batch *batch);

/* Tells of the batches whose requests must have been added by @now_ns. */
void ties_advance(struct ties *ties, uint64_t now_ns);
void ties_free(struct ties *ties);

/* How far @batch reaches outside its request. */
uint64_t tie_excess_ns(const struct tie *tie, const struct span_batch *batch);

#endif
