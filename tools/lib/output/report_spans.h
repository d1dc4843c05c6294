/* SPDX-License-Identifier: MIT */
/* The part of a report that is about spans. */
#ifndef OUTPUT_REPORT_SPANS_H
#define OUTPUT_REPORT_SPANS_H

#include "analysis/report.h"
#include "output/json.h"

void spans_print_text(const struct report *report, struct writer *writer);
void spans_print_json(const struct report *report, yajl_gen json);

#endif
