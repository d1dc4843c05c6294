/* SPDX-License-Identifier: MIT */
/* Device-wide counters, from the driver's PMU if it can be opened, and otherwise from sysfs. */
#ifndef MONITOR_GPU_COUNTERS_H
#define MONITOR_GPU_COUNTERS_H

#include "device/gpu.h"
#include "monitor/sample.h"

struct gpu_counters;

/* xe's PMU wakes the GPU, and keeps it awake. */
enum waking {
	WAKING_NEVER,
	WAKING_HOLDS, /* it is opened once something else has woken the GPU */
	WAKING_AT_ONCE,
};

/* Fills in the constant members of @sample, which must outlive the counters. */
struct gpu_counters *gpu_counters_open(const struct gpu *gpu, struct gpu_sample *sample,
				       enum waking waking);
void gpu_counters_read(struct gpu_counters *counters, bool cumulative);
void gpu_counters_close(struct gpu_counters *counters);

#endif
