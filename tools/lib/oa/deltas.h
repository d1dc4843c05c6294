/* SPDX-License-Identifier: MIT */
/* Sums the counter deltas between consecutive OA reports, so that counter wraps are handled. */
#ifndef OA_DELTAS_H
#define OA_DELTAS_H

#include "oa/format.h"

struct oa_deltas {
	uint64_t values[OA_VALUES];
	uint64_t intervals;
};

/* Adds each counter's increase from report @before to report @after, which is @ticks later. */
void oa_deltas_add(struct oa_deltas *deltas, const struct oa_format *format, const void *before,
		   const void *after, uint64_t ticks);
void oa_deltas_merge(struct oa_deltas *sum, const struct oa_deltas *part);

/* Returns the index of the first delta of one interval that is too large for @device, or -1. */
int oa_deltas_impossible(const struct oa_deltas *deltas, const struct oa_format *format,
			 const struct oa_device *device);

#endif
