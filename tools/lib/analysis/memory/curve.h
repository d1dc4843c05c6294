/* SPDX-License-Identifier: MIT */
/* How much a process held over its life, in bounded room, and whether that grew steadily. */
#ifndef ANALYSIS_MEMORY_CURVE_H
#define ANALYSIS_MEMORY_CURVE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define CURVE_STEPS 128

/* Each step has the least that was held in it. Steps double in length to fit. */
struct curve {
	uint64_t begin_ns;
	uint64_t step_ns;
	uint64_t bytes; /* since the last change */
	size_t count;
	uint64_t floors[CURVE_STEPS];
};

struct trend {
	uint64_t begin_ns; /* of the part that was judged */
	uint64_t end_ns;
	uint64_t growth_bytes; /* after the first fifth of the life, and never given back */
	double bytes_per_s; /* 0 unless it grew steadily */
};

void curve_begin(struct curve *curve, uint64_t time_ns, uint64_t bytes);
void curve_change(struct curve *curve, uint64_t time_ns, uint64_t bytes);

/* Judges the curve up to @end_ns, which may be before its last changes. */
struct trend curve_trend(struct curve *curve, uint64_t end_ns);

#endif
