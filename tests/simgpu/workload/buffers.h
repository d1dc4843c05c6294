/* SPDX-License-Identifier: MIT */
/* A program that makes buffers at a steady pace: a leak, a cache, or churn. */
#ifndef SIMGPU_WORKLOAD_BUFFERS_H
#define SIMGPU_WORKLOAD_BUFFERS_H

#include <stdbool.h>

struct buffers {
	long count;
	long period_us;
	long size_kib;
	long kept; /* beyond this many, each new one replaces the oldest; 0 keeps them all */
	long seed; /* unless it is 0, sizes are random, up to @size_kib */
	bool stays; /* at the end it prints "ready", and waits to be killed */
};

void buffers_run(int fd, const struct buffers *buffers);
/* On i915, runs a batch, marks its page as purgeable, prints "ready", and waits to be killed. */
void buffers_keep_purgeable(int fd);

#endif
