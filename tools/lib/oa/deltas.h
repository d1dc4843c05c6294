/* SPDX-License-Identifier: MIT */
/* Differences between neighbouring reports, which is the only way to be right across wraps. */
#ifndef OA_DELTAS_H
#define OA_DELTAS_H

#include "oa/format.h"

struct oa_deltas {
	uint64_t values[OA_VALUES];
	uint64_t intervals;
};

/* Adds what the counters did from report @before to @after, @ticks later. */
void oa_deltas_add(struct oa_deltas *deltas, const struct oa_format *format, const void *before,
		   const void *after, uint64_t ticks);
void oa_deltas_merge(struct oa_deltas *sum, const struct oa_deltas *part);

/* The first value of one interval that @device cannot have reached, or -1. */
int oa_deltas_impossible(const struct oa_deltas *deltas, const struct oa_format *format,
			 const struct oa_device *device);

#endif
