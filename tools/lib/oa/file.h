/* SPDX-License-Identifier: MIT */
/* Reads OA reports from a file in the format of IGT's recorders, which oa record also writes. */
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
	uint64_t lost_reports; /* this and @lost_buffers count loss records */
	uint64_t lost_buffers;
	uint64_t backward_steps; /* reports older than the one before, each taken as a gap */

	uint64_t off_rate_steps; /* intervals between correlations with the wrong tick rate */
	bool is_cut_short;
	bool ended;
	bool after_gap;
	uint64_t ticks;
	struct oa_correlation correlations[2]; /* the last two, oldest first */
	uint64_t correlation_count;
};

/* Reads up to the first report. @layout, if not NULL, overrides the file's OA format by name. */
int oa_file_open(struct oa_file *file, struct input *input, const char *layout);

/* Returns 1 for a report, 0 at the end, or an error. Damage ends the file with a warning. */
int oa_file_next(struct oa_file *file, struct oa_report *report);

/* Converts @ticks to the recorder's CPU time. Returns false if no correlation has been read yet. */
bool oa_file_cpu_ns(const struct oa_file *file, uint64_t ticks, uint64_t *cpu_ns);

#endif
