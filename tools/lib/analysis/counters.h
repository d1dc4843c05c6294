/* SPDX-License-Identifier: MIT */
/* The range and the mean of each counter in a recording. */
#ifndef ANALYSIS_COUNTERS_H
#define ANALYSIS_COUNTERS_H

#include "base/hash.h"
#include "monitor/sample.h"

/* Later ones are left out. */
#define COUNTER_ROWS_MAX 16384

struct counter_row {
	uint64_t key;
	unsigned int index; /* from 0, in order of appearance */
	uint32_t pid;
	char name[64];
	char comm[COMM_SIZE];
	double min;
	double max;
	double sum; /* of each value times its weight: the part of its period that counts */
	double periods_ns;
	UT_hash_handle hh;
};

/* Returns the point's row in @table, which starts NULL, or NULL if it is full. */
const struct counter_row *counters_add(struct counter_row **table,
				       const struct counter_point *point, uint64_t weight_ns);

static inline double counter_mean(const struct counter_row *row)
{
	return row->sum / row->periods_ns;
}

#endif
