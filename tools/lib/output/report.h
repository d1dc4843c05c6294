/* SPDX-License-Identifier: MIT */
/* A finished report's figures, in each format but the pictures. */
#ifndef OUTPUT_REPORT_H
#define OUTPUT_REPORT_H

#include "output/figures.h"

void report_print_text(const struct figure *report, struct writer *writer);
void report_print_json(const struct figure *report, struct writer *writer);
/* trace.pl's lines. @delays is its --avg-delay-stats. */
void report_print_classic(const struct figure *report, struct writer *writer, bool delays);

#endif
