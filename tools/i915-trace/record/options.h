/* SPDX-License-Identifier: MIT */
#ifndef CLI_RECORD_OPTIONS_H
#define CLI_RECORD_OPTIONS_H

#include "base/selection.h"
#include "device/gpu.h"

struct record_options {
	const char *output;
	bool force;
	bool follows;
	struct selection selection;
	bool without_module;
	bool with_spans;
	bool with_oa;
	const char *oa_set;
	const char *oa_metrics;
	uint64_t oa_period_ns;
	uint64_t period_ns; /* 0 for no samples */
	uint64_t duration_ns;
	uint64_t window_ns;
	uint64_t wait_limit_ns;
	uint64_t request_limit_ns;
	uint64_t frame_limit_ns;
	uint64_t keep_count; /* 0 to stop at the first trigger */
	uint64_t keep_bytes;
	char *after;
	char **command;
	const struct child_job
		*job; /* if set, it is run in the command's place, and no file is announced */
};

#endif
