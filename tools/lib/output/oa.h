/* SPDX-License-Identifier: MIT */
/* OA figures, in each format. */
#ifndef OUTPUT_OA_H
#define OUTPUT_OA_H

#include <yajl/yajl_gen.h>

#include "oa/equations.h"
#include "oa/split.h"
#include "output/writer.h"

struct oa_printer {
	enum {
		OA_TEXT,
		OA_JSON,
		OA_CSV
	} format;
	struct writer *writer;
	const struct equations *equations;
	bool has_series;

	yajl_gen json;
};

struct oa_summary {
	const struct oa_device *device;
	const struct metric_set *set;
	const struct oa_split *split;
	uint64_t reports;
	uint64_t lost_reports;
	uint64_t lost_buffers;
	bool is_cut_short;
	const uint64_t *start_ns; /* on the CPU's clock, or NULL */
};

/* A series is printed as it comes, so the summary is last. */
void oa_print_begin(struct oa_printer *printer);
void oa_print_stretch(struct oa_printer *printer, const struct oa_deltas *deltas,
		      const uint64_t *time_ns, uint32_t context);
void oa_print_end(struct oa_printer *printer, const struct oa_summary *summary);

#endif
