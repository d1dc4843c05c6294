// SPDX-License-Identifier: MIT
#include "spans/gpu_clock.h"

#include <stdbool.h>

#include "base/util.h"

#define HALF (1ull << HALF_BITS)

/* A step counts as a jump or a wrap only if both its ends are this close to the discontinuity. */
#define NEAR_JUMP_NS (150 * NS_PER_MS)
#define NEAR_WRAP_NS (60 * NS_PER_S)

/* Later times would overflow when scaled, and would mean over a century of uptime. */
#define TIME_MAX_NS (1ull << 62)

static const uint64_t known_hz[] = { 12000000, 19200000, 24000000, 38400000, 12500000, 25000000 };

uint64_t ticks_to_ns(uint64_t ticks, uint64_t hz)
{
	return (__uint128_t)ticks * NS_PER_S / hz;
}

uint64_t ticks_to_split_ns(uint64_t ticks, uint64_t hz)
{
	return (ticks_to_ns(ticks >> HALF_BITS, hz) << HALF_BITS) + ticks_to_ns(ticks % HALF, hz);
}

/* Whether a step begins just short of @edge_ns and ends just past @resume_ns. */
static bool crosses(uint64_t from_ns, uint64_t to_ns, uint64_t edge_ns, uint64_t resume_ns,
		    uint64_t near_ns)
{
	return edge_ns - from_ns <= near_ns && to_ns - resume_ns <= near_ns;
}

/* Returns the correction, modulo 2^64, that makes @to_ns continuous with @from_ns, or 0. */
static uint64_t jump_between(uint64_t from_ns, uint64_t to_ns)
{
	for (size_t i = 0; i < ARRAY_SIZE(known_hz); i++) {
		uint64_t hz = known_hz[i], half_ns = ticks_to_ns(HALF, hz);
		uint64_t upper = (from_ns + half_ns / 2) / half_ns << HALF_BITS;
		uint64_t edge_ns = ticks_to_split_ns(upper - HALF, hz) + half_ns;
		uint64_t resume_ns = ticks_to_split_ns(upper, hz),
			 linear_ns = ticks_to_ns(upper, hz);

		if (upper && crosses(from_ns, to_ns, edge_ns, resume_ns, NEAR_JUMP_NS))
			return edge_ns - resume_ns;
		if (upper != GPU_CLOCK_MASK + 1)
			continue;
		if (crosses(from_ns, to_ns, edge_ns, 0, NEAR_JUMP_NS))
			return edge_ns;
		/* libi915span's times continue past a wrap until the end of their batch. */
		if (crosses(from_ns, to_ns, linear_ns + NEAR_WRAP_NS / 2, 0, NEAR_WRAP_NS))
			return linear_ns;
	}
	return 0;
}

/* Lines are not always in time order, so a jump can be crossed backwards too. */
uint64_t steady_clock_ns(struct steady_clock *clock, uint64_t time_ns)
{
	uint64_t last_ns = clock->last_ns, step_ns = MAX(last_ns, time_ns) - MIN(last_ns, time_ns);

	if (last_ns && step_ns > NEAR_JUMP_NS && MAX(last_ns, time_ns) < TIME_MAX_NS) {
		uint64_t forward_ns = jump_between(last_ns, time_ns);

		if (forward_ns)
			clock->offset_ns += forward_ns;
		else if (clock->offset_ns)
			clock->offset_ns -= jump_between(time_ns, last_ns);
	}
	clock->last_ns = time_ns;
	return time_ns + clock->offset_ns;
}
