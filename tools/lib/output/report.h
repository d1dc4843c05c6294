/* SPDX-License-Identifier: MIT */
/* A finished report, in each format. */
#ifndef OUTPUT_REPORT_H
#define OUTPUT_REPORT_H

#include "analysis/report.h"
#include "output/writer.h"

void report_print_text(const struct report *report, struct writer *writer);
void report_print_json(const struct report *report, struct writer *writer);

/* trace.pl's lines. @delays is its --avg-delay-stats. */
void report_print_classic(const struct report *report, struct writer *writer, bool delays);

#endif
