/* SPDX-License-Identifier: MIT */
/* Chooses the part of a capture to report on. A filter of all zeros passes everything. */
#ifndef ANALYSIS_FILTER_H
#define ANALYSIS_FILTER_H

#include "base/process_choice.h"
#include "model/timeline.h"

struct report_filter {
	enum {
		ENGINE_DEFAULT,
		ENGINE_WANTED,
		ENGINE_IGNORED
	} engines[ENGINE_ID_LIMIT];
	/* As they were given, with commas between. */
	char wanted_engines[256];
	char ignored_engines[256];
	struct process_choice processes;
	uint64_t from_ns; /* after the capture's start */
	uint64_t to_ns; /* 0 for its end */
	enum grouping by; /* it leaves nothing out, and only chooses the rows */
};

struct filter_text {
	char text[1024];
};

/* @names has commas between. */
int report_filter_choose_engines(struct report_filter *filter, const char *names, bool wanted);
/* As "process game; from 1.5 s", in printable ASCII, or "" if it passes everything. */
struct filter_text report_filter_describe(const struct report_filter *filter);

static inline bool report_filter_has_range(const struct report_filter *filter)
{
	return filter->from_ns || filter->to_ns;
}

bool report_filter_passes_engine(const struct report_filter *filter, uint32_t id);
bool report_filter_passes_process(const struct report_filter *filter,
				  const struct process *process);

/* Fails if it names what the capture does not have. @matched has the words known to fit a process. */
int report_filter_check(const struct report_filter *filter, const struct timeline *timeline,
			const struct processes *processes, uint64_t matched);

#endif
