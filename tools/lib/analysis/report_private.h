/* SPDX-License-Identifier: MIT */
/* Shared by report.c, report_extras.c and report_order.c. */
#ifndef ANALYSIS_REPORT_PRIVATE_H
#define ANALYSIS_REPORT_PRIVATE_H

#include "analysis/report.h"

bool report_passes_engine(const struct report *report, const struct engine *engine);
bool report_passes_process(const struct report *report, const struct process *process);
bool report_passes_time(const struct report *report, uint64_t time_ns);
struct device_usage *report_device(struct report *report, uint32_t device);
void report_weaken(enum basis *basis, enum basis other);

void report_take_batch(void *context, const struct span_batch *batch, const struct tie *tie);
void report_take_frequency(struct report *report);

void report_arrange(struct report *report);
void report_free_lists(struct report *report);

#endif
