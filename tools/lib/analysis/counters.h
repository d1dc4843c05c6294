/* SPDX-License-Identifier: MIT */
/* The report's section on a recording's counters: the range and the mean of each. */
#ifndef ANALYSIS_COUNTERS_H
#define ANALYSIS_COUNTERS_H

#include "analysis/figure.h"
#include "analysis/scope.h"
#include "base/hash.h"
#include "base/source.h"

#define BUSY_SUFFIX ".busy_percent"
/* Counters past this limit are left out. */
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
	/* The first term of @sum that was not 0. Under the GuC, the PMU's has what it missed before the GPU slept. */
	double first_term;
	bool began_above_zero; /* in the first period of any counter */
	UT_hash_handle hh;
};

struct counters {
	struct counter_row *rows;
	uint64_t first_end_ns; /* of that period */
	uint64_t longest_period_ns;
	bool overflowed;
	uint64_t chosen_processes; /* the words of the filter that a counter has matched */
};

/* Sums over the engines of a class that have a busy counter. */
struct class_counters {
	unsigned int engines;
	double busy_ns;
	double first_busy_ns;
	double sampled_ns;
};

extern const struct column counter_columns[];

/* Clips @point to the scope, and returns its row. Returns NULL if it does not count. */
const struct counter_row *counters_add(struct counters *counters, const struct scope *scope,
				       struct counter_point *point);
struct class_counters counters_of_class(const struct counters *counters, unsigned int class);
/* The share of all the engines of @class that @process had, or NULL. */
const struct counter_row *counters_of_process(const struct counters *counters, unsigned int class,
					      const struct process *process);
void counters_describe(const struct counters *counters, struct figure *report);

#endif
