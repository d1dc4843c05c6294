/* SPDX-License-Identifier: MIT */
/* The monitor's rows by name or cgroup, and the counters that it keeps of each since it began. */
#ifndef ANALYSIS_MONITOR_GROUPS_H
#define ANALYSIS_MONITOR_GROUPS_H

#include "monitor/sample.h"

/* Further names or cgroups share one more total, whose name is TOTALS_OTHERS. */
#define TOTALS_MAX    64
#define TOTALS_OTHERS "(others)"

/* Initialise it with zeros. */
struct totals {
	bool by_cgroup;
	double engine_busy_s[SAMPLE_ENGINES_MAX]; /* in the order of the sample's engines */
	uint64_t resets;
	uint64_t lost_events;
	struct total {
		char name[CGROUP_NAME_SIZE];
		uint64_t seen_ns;
		bool has_class[ENGINE_CLASSES];
		double busy_s[ENGINE_CLASSES];
		struct request_counts counts;
	} groups[TOTALS_MAX + 1];
	size_t count;
};

/* Makes one row of the processes that have one name or one cgroup, if that is what @sample is by. */
void sample_group(struct gpu_sample *sample);
void totals_add(struct totals *totals, const struct gpu_sample *sample);

#endif
