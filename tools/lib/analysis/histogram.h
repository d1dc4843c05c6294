/* SPDX-License-Identifier: MIT */
/* Percentiles within 1%, in memory that does not grow with the count. Initialise it with zeros. */
#ifndef ANALYSIS_HISTOGRAM_H
#define ANALYSIS_HISTOGRAM_H

#include <stdbool.h>
#include <stdint.h>

#define HISTOGRAM_STEP_BITS 6
#define HISTOGRAM_OCTAVES   (64 - HISTOGRAM_STEP_BITS + 1)

struct histogram {
	uint64_t count;
	uint64_t sum;
	uint64_t min;
	uint64_t max;
	bool inferred; /* at least one value was inferred */
	uint64_t *few; /* the values themselves, in order, while they take less room */
	uint64_t **octaves;
};

void histogram_add(struct histogram *histogram, uint64_t value, bool inferred);
void histogram_merge(struct histogram *sum, const struct histogram *part);
void histogram_free(struct histogram *histogram);

/* By nearest rank. The histogram must not be empty. */
uint64_t histogram_percentile(const struct histogram *histogram, unsigned int percent);

#endif
