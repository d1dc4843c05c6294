/* SPDX-License-Identifier: MIT */
/* Samples of some GPUs and their clients. It reads perf and the kernel's files, never registers. */
#ifndef MONITOR_MONITOR_H
#define MONITOR_MONITOR_H

#include "device/gpu.h"
#include "monitor/sample.h"

struct monitor;

/*
 * The first period begins now. With @cumulative it never ends: each sample
 * covers all the time since, keeps the clients that have gone, and has peak memory.
 */
struct monitor *monitor_new(const struct gpu *gpus, size_t count, bool cumulative);
void monitor_free(struct monitor *monitor);

/* Returns a sample for each GPU, with no processes yet. They last until the next call. */
struct gpu_sample *monitor_sample(struct monitor *monitor);

#endif
