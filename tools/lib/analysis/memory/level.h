/* SPDX-License-Identifier: MIT */
/* How much is held over time, by one process, a group of them or everyone. Initialise it with zeros. */
#ifndef ANALYSIS_MEMORY_LEVEL_H
#define ANALYSIS_MEMORY_LEVEL_H

#include "analysis/memory/curve.h"

struct level {
	uint64_t bytes;
	uint64_t start_bytes;
	uint64_t peak_bytes;
	uint64_t growth_bytes; /* the most of any life that has ended */
	uint64_t shared_bytes; /* for the caller to count */

	struct curve curve; /* of its life, which lasts for as long as anything is held */
	struct trend trend; /* of the last life, once that has ended */
	/* A run of releases may be an exit, and then the life is judged by what came before. */
	uint64_t fall_ns; /* 0 if there is no such run */
	uint64_t fall_bytes;
};

/* @is_at_start says that the report's range has yet to begin. */
void level_set(struct level *level, uint64_t bytes, uint64_t time_ns, bool is_at_start);
/* Ends any life that is still going on. */
void level_finish(struct level *level, uint64_t end_ns);

#endif
