/* SPDX-License-Identifier: MIT */
/* The report's section on GPU resets: which request hung, and who suffered for it. */
#ifndef ANALYSIS_HANGS_H
#define ANALYSIS_HANGS_H

#include "analysis/figure.h"
#include "model/timeline.h"

/* Later resets are counted, but not described. */
#define HANGS_MAX   64
#define VICTIMS_MAX 16

struct hangs {
	struct hang {
		uint64_t time_ns;
		const struct engine *engine;
		const struct process *process;
		uint32_t ctx;
		uint32_t seqno;
		bool is_guilty;
		uint64_t run_ns; /* NO_TIME if unknown */
		bool ran_longer; /* it was running before the capture began */
		struct victim {
			const struct process *process;
			uint64_t requests;
		} stuck[VICTIMS_MAX];
		uint64_t other_stuck; /* requests of the processes that @stuck has no room for */
	} hangs[HANGS_MAX];
	size_t count;
	bool overflowed;
};

extern const struct column hang_columns[];

void hangs_add(struct hangs *hangs, const struct timeline *timeline, const struct request *request,
	       uint64_t time_ns);
void hangs_describe(const struct hangs *hangs, struct figure *report);

#endif
