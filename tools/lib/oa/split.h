/* SPDX-License-Identifier: MIT */
/* Sums a stream of OA reports: in total, per context, and per stretch of time. */
#ifndef OA_SPLIT_H
#define OA_SPLIT_H

#include "base/hash.h"
#include "oa/deltas.h"

/* Contexts beyond this limit are counted under OA_NO_CONTEXT. */
#define OA_CONTEXTS_MAX 16384

struct oa_context {
	uint64_t key; /* the hardware's id, or OA_NO_CONTEXT */
	struct oa_deltas deltas;
	UT_hash_handle hh;
};

struct oa_split {
	/* Set the members of this first group, and zero the others. */
	const struct oa_format *format;
	const struct oa_device *device;
	bool by_context;
	bool check;
	uint64_t stretch_ticks; /* a stretch ends at the first report this long after its start */
	void (*stretch)(void *context, const struct oa_deltas *deltas, uint64_t start_ticks,
			uint32_t hardware_id);
	void *context;

	struct oa_deltas total;
	struct oa_context *contexts;
	bool has_too_many_contexts;
	uint64_t impossible; /* intervals that failed oa_deltas_impossible() */
	uint64_t first_impossible; /* interval number, from 0 */
	int first_impossible_value;

	struct oa_report last;
	char last_bytes[OA_REPORT_MAX];
	struct oa_deltas open;
	uint64_t open_ticks;
	uint32_t open_context;
};

void oa_split_add(struct oa_split *split, const struct oa_report *report);
void oa_split_finish(struct oa_split *split);
void oa_split_free(struct oa_split *split);

#endif
