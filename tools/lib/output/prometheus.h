/* SPDX-License-Identifier: MIT */
/* Prometheus's labels, and the monitor's counters and histograms in its format. */
#ifndef OUTPUT_PROMETHEUS_H
#define OUTPUT_PROMETHEUS_H

#include "monitor/sample.h"
#include "output/writer.h"

/* Prints a comma first. @raw may be any bytes. */
void prometheus_print_label(struct writer *writer, const char *label, const char *raw);
void prometheus_print_totals(struct writer *writer, const struct gpu_sample *samples, size_t count);

#endif
