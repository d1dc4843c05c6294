/* SPDX-License-Identifier: MIT */
/* The report's section on where the capture came from, and what is missing from it. */
#ifndef ANALYSIS_PROVENANCE_H
#define ANALYSIS_PROVENANCE_H

#include "analysis/figure.h"
#include "analysis/scope.h"
#include "base/source.h"

#define DETAILS_MAX 32

struct provenance {
	struct source source; /* a copy, as it was at its end */
	bool is_interrupted; /* we did not read to the end */
	uint64_t events;
	uint64_t late_events;
	uint64_t lost_events;
	uint64_t uncounted_gaps;
	uint64_t missed_probes;
	struct timeline_omissions omissions;

	struct detail {
		struct phrase key;
		char value[1024];
	} details[DETAILS_MAX];
	size_t detail_count;
};

void provenance_add_loss(struct provenance *provenance, const struct event *event);
void provenance_add_detail(struct provenance *provenance, const char *key, const char *value);
/* NULL if the capture does not say. */
const char *provenance_detail(const struct provenance *provenance, const char *key);

bool provenance_has_stray_outs(const struct provenance *provenance);
bool provenance_has_losses(const struct provenance *provenance);

void provenance_describe(const struct provenance *provenance, const struct scope *scope,
			 struct figure *report);
void provenance_describe_details(const struct provenance *provenance, struct figure *report);

#endif
