/* SPDX-License-Identifier: MIT */
/* Samples GPUs and their DRM clients through perf, sysfs and procfs. It never reads registers. */
#ifndef MONITOR_MONITOR_H
#define MONITOR_MONITOR_H

#include "device/gpu.h"
#include "monitor/sample.h"

struct monitor;

/*
 * Starts the first period. With @cumulative, each sample covers all the time since this call,
 * includes clients that have closed, and reports peak memory.
 */
struct monitor *monitor_new(const struct gpu *gpus, size_t count, bool cumulative,
			    bool may_hold_awake);
/* From now on, samples also have what is held only by descriptors of dma-bufs. */
void monitor_count_dma_bufs(struct monitor *monitor);
void monitor_free(struct monitor *monitor);

/* Returns a sample per GPU, valid until the next call. Use clients_sum() to fill in processes. */
struct gpu_sample *monitor_sample(struct monitor *monitor);

#endif
