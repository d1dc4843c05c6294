/* SPDX-License-Identifier: MIT */
/* Passes a capture through the model to the sections of a report. */
#ifndef ANALYSIS_REPORT_H
#define ANALYSIS_REPORT_H

#include "analysis/sections.h"

struct report *report_new(const struct report_filter *filter);
void report_free(struct report *report);

/* Events come in time order. @seen is as timeline_add()'s @captured. */
int report_add(struct report *report, const struct event *event, uint64_t seen);

/* A batch @is_alone if the capture has nothing but spans. */
void report_add_batch(struct report *report, const struct span_batch *batch, bool is_alone);
void report_add_counter(struct report *report, const struct counter_point *point);
void report_add_detail(struct report *report, const char *key, const char *value);

/* Fails if the capture has nothing to report on, or nothing that a filter names. */
int report_finish(struct report *report);

#endif
