/* SPDX-License-Identifier: MIT */
/* The GPU's clock, and the nanoseconds that Mesa makes of it. */
#ifndef SPANS_GPU_CLOCK_H
#define SPANS_GPU_CLOCK_H

#include <stdint.h>

#define GPU_CLOCK_BITS 36
#define GPU_CLOCK_MASK ((1ull << GPU_CLOCK_BITS) - 1)

uint64_t ticks_to_ns(uint64_t ticks, uint64_t hz);

/* Mesa 22.3 scales each half of the ticks by itself, so that time jumps whenever the upper changes. */
uint64_t ticks_to_split_ns(uint64_t ticks, uint64_t hz);

/* Closes those jumps, and the clock's wraps, where its rate is not known. It starts zeroed. */
struct steady_clock {
	uint64_t last_ns;
	uint64_t offset_ns;
};

uint64_t steady_clock_ns(struct steady_clock *clock, uint64_t time_ns);

/* Gives the time to use for one that the text has. */
struct utrace_clock {
	uint64_t (*convert)(void *context, uint64_t time_ns);
	void *context;
};

#endif
