/* SPDX-License-Identifier: MIT */
/* The reports in a file of i915-perf-recorder's, or of ours. */
#ifndef OA_FILE_H
#define OA_FILE_H

#include "base/input.h"
#include "oa/format.h"
#include "oa/records.h"

struct oa_file {
	struct input *input;
	struct oa_device device;
	const struct oa_format *format;
	const struct oa_platform *platform;

	uint64_t reports;
	uint64_t lost_reports; /* records that say so, as is the next */
	uint64_t lost_buffers;
	uint64_t backward_steps; /* reports older than the one before, each taken as a gap */

	uint64_t off_rate_steps; /* between correlations, in which the clock was not at its rate */
	bool is_cut_short;
	bool ended;
	bool after_gap;
	uint64_t ticks;
	struct oa_correlation correlations[2]; /* the latest last */
	uint64_t correlation_count;
};

#define XE_OA_FILE \
	"a recording of xe's counters, and this program reads only i915's\nRead it with IGT's xe-perf-reader."

/* @input must have been filled. */
bool oa_file_is_xes(const struct input *input);

/* Reads up to the first report. @layout, if given, names the format in place of the file's. */
int oa_file_open(struct oa_file *file, struct input *input, const char *layout);

/* Returns 1 for a report, 0 at the end or at damage, which gets a warning, or an error. */
int oa_file_next(struct oa_file *file, struct oa_report *report);

/* The recorder's CPU clock at @ticks, by the correlations so far. False if there are none. */
bool oa_file_cpu_ns(const struct oa_file *file, uint64_t ticks, uint64_t *cpu_ns);

#endif
