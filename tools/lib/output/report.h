/* SPDX-License-Identifier: MIT */
/* A finished report, in each format. */
#ifndef OUTPUT_REPORT_H
#define OUTPUT_REPORT_H

#include "analysis/report.h"
#include "output/json.h"

void report_print_text(const struct report *report, struct writer *writer);
void report_print_json(const struct report *report, struct writer *writer);

void report_to_json(const struct report *report, yajl_gen json, const char *key);

/* These two print as the report is made. Once that is finished, or has failed, call end(). */
struct picture {
	int (*end)(struct picture *picture, bool has_failed);
	bool is_full; /* there is no use in going on, and end() will say why */
};

struct picture *report_begin_html(struct report *report, struct writer *writer);
struct picture *report_begin_perfetto(struct report *report, struct writer *writer);

/* trace.pl's lines. @delays is its --avg-delay-stats. */
void report_print_classic(const struct report *report, struct writer *writer, bool delays);

#endif
