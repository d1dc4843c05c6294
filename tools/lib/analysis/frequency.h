/* SPDX-License-Identifier: MIT */
/* The report's section on the GPU's frequency. */
#ifndef ANALYSIS_FREQUENCY_H
#define ANALYSIS_FREQUENCY_H

#include "analysis/counters.h"

#define FREQUENCY_COUNTER "gt0.actual_mhz"

struct frequency {
	uint64_t changes;
	uint64_t min_mhz;
	uint64_t max_mhz;
	uint64_t last_mhz;
	uint64_t last_ns;
	uint64_t known_ns;
	double mhz_ns;
};

void frequency_add(struct frequency *frequency, const struct scope *scope,
		   const struct event *event);
void frequency_describe(struct frequency *frequency, const struct scope *scope,
			const struct counters *counters, struct figure *gpu);

#endif
