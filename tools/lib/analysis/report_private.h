/* SPDX-License-Identifier: MIT */
/* Shared by report.c and report_order.c. */
#ifndef ANALYSIS_REPORT_PRIVATE_H
#define ANALYSIS_REPORT_PRIVATE_H

#include "analysis/report.h"

struct device_usage *report_device(struct report *report, uint32_t device);
void report_weaken(enum basis *basis, enum basis other);

void report_arrange(struct report *report);
void report_free_lists(struct report *report);

#endif
