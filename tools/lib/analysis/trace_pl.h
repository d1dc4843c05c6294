/* SPDX-License-Identifier: MIT */
/* The figures that IGT's trace.pl printed, by its definitions. */
#ifndef ANALYSIS_TRACE_PL_H
#define ANALYSIS_TRACE_PL_H

#include "analysis/usage.h"

/* Set @first_submit_ns to NO_TIME before the first call, and zero the other members. */
struct trace_pl {
	uint64_t first_submit_ns;
	uint64_t last_out_ns;

	/* By engine index, over requests that are known to have reached the engine. */
	struct classic_sums {
		uint64_t batches;
		uint64_t to_complete_ns;
		uint64_t to_out_ns;
		uint64_t busy_ns;
		uint64_t readied; /* of the batches, those whose submit and ready were both seen */
		uint64_t runnable_ns;
		uint64_t queued_ns;
	} sums[ENGINES_MAX];
};

void trace_pl_add_request(struct trace_pl *trace_pl, const struct request *request);
void trace_pl_describe(const struct trace_pl *trace_pl, const struct usages *usages,
		       const struct scope *scope, struct figure *report);

#endif
