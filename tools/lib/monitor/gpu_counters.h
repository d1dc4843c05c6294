/* SPDX-License-Identifier: MIT */
/* A GPU's own counters: the PMU's where it can be opened, and otherwise sysfs's. */
#ifndef MONITOR_GPU_COUNTERS_H
#define MONITOR_GPU_COUNTERS_H

#include "device/gpu.h"
#include "monitor/sample.h"

struct gpu_counters;

/* Fills in what never changes in @sample, which must outlive the counters. */
struct gpu_counters *gpu_counters_open(const struct gpu *gpu, struct gpu_sample *sample);
void gpu_counters_read(struct gpu_counters *counters, bool cumulative);
void gpu_counters_close(struct gpu_counters *counters);

#endif
