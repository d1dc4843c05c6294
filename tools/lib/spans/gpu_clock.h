/* SPDX-License-Identifier: MIT */
/* Converts GPU timestamp ticks to nanoseconds, including the way that Mesa does it. */
#ifndef SPANS_GPU_CLOCK_H
#define SPANS_GPU_CLOCK_H

#include <stdint.h>

#define GPU_CLOCK_BITS 36
#define GPU_CLOCK_MASK ((1ull << GPU_CLOCK_BITS) - 1)
/* Mesa scales the two halves of a count of ticks separately. */
#define HALF_BITS 32

uint64_t ticks_to_ns(uint64_t ticks, uint64_t hz);

/* Mesa 22.3 scales the two 32-bit halves separately, so its time jumps when the upper one changes. */
uint64_t ticks_to_split_ns(uint64_t ticks, uint64_t hz);

/* Removes those jumps, and clock wraps, when the tick rate is unknown. Initialise it with zeros. */
struct steady_clock {
	uint64_t last_ns;
	uint64_t offset_ns;
};

uint64_t steady_clock_ns(struct steady_clock *clock, uint64_t time_ns);

/* Converts a timestamp in u_trace output to the time that spans should carry. */
struct utrace_clock {
	uint64_t (*convert)(void *context, uint64_t time_ns);
	void *context;
};

#endif
