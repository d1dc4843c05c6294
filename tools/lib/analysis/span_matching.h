/* SPDX-License-Identifier: MIT */
/*
 * Finds the request that ran each batch of spans: of the command's requests that were in flight
 * for the whole batch, the first to complete. Set @on_match, and zero the other members.
 */
#ifndef ANALYSIS_SPAN_MATCHING_H
#define ANALYSIS_SPAN_MATCHING_H

#include "model/request.h"
#include "spans/span.h"

/* What is kept of a request. */
struct span_match {
	uint64_t serial;
	uint64_t submit_ns;
	uint64_t complete_ns;
	const struct engine *engine;
	const struct process *process;
	uint32_t ctx;
	uint32_t seqno;
	bool is_taken;
};

struct span_matcher {
	/* @match is NULL if no request fits. */
	void (*on_match)(void *context, const struct span_batch *batch,
			 const struct span_match *match);
	void *context;

	struct span_match *requests; /* by completion */
	size_t count;
	size_t capacity;
	struct held_batch *held;
	size_t held_bytes;
	struct outsider *outsiders;
};

/* For a process that is neither the command nor started by it. */
void span_matcher_exclude(struct span_matcher *matcher, uint64_t pid);
void span_matcher_add_request(struct span_matcher *matcher, const struct request *request);
void span_matcher_add_batch(struct span_matcher *matcher, const struct span_batch *batch);

/* Calls @on_match for the batches whose requests must have been added by @now_ns. */
void span_matcher_advance(struct span_matcher *matcher, uint64_t now_ns);
void span_matcher_free(struct span_matcher *matcher);

/* How far @batch reaches outside its request. */
uint64_t span_match_excess_ns(const struct span_match *match, const struct span_batch *batch);

#endif
