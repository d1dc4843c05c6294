// SPDX-License-Identifier: MIT
#include "base/util.h"
#include "spans/gpu_clock.h"
#include "spans/span_clock.h"
#include "../unit.h"

#define BOOT_NS (1000 * NS_PER_S)

static uint64_t mesa_22_ns(uint64_t ticks, uint64_t hz)
{
	return ((ticks >> 32) * NS_PER_S / hz << 32) + (ticks & UINT32_MAX) * NS_PER_S / hz;
}

static uint64_t linear_ns(uint64_t ticks, uint64_t hz)
{
	return (__uint128_t)ticks * NS_PER_S / hz;
}

/* Six seconds of stamps around @middle, each read up to three seconds after it was written. */
static void check(uint64_t hz, uint64_t middle, uint64_t (*scale_of)(uint64_t, uint64_t),
		  uint64_t mask)
{
	struct span_clock clock = { 0 };
	struct span_scale scale = { .clock = &clock };
	uint64_t first = middle - 3 * hz, read = 0;

	for (uint64_t ticks = 0; ticks < 6 * hz; ticks += hz / 1000 + 7) {
		for (; read < ticks + (ticks > 2 * hz ? 3 * hz : hz / 10); read += hz / 4)
			span_clock_add(&clock,
				       (struct clock_point){ BOOT_NS + linear_ns(read, hz),
							     (first + read) & GPU_CLOCK_MASK, hz });
		assert_in_range(span_scale_cpu_ns(&scale, scale_of((first + ticks) & mask, hz)),
				BOOT_NS + linear_ns(ticks, hz) - 2,
				BOOT_NS + linear_ns(ticks, hz) + 2);
	}
	span_clock_free(&clock);
}

TEST(times_survive_each_jump_and_wrap)
{
	static const uint64_t rates[] = { 12000000, 19200000, 24000000, 38400000 };

	for (size_t rate = 0; rate < ARRAY_SIZE(rates); rate++) {
		for (uint64_t upper = 1; upper <= 17; upper++) {
			check(rates[rate], upper << 32, mesa_22_ns, GPU_CLOCK_MASK);
			check(rates[rate], upper << 32, mesa_22_ns, UINT64_MAX);
			check(rates[rate], upper << 32, linear_ns, GPU_CLOCK_MASK);
		}
	}
}

TEST(clock_that_starts_again_is_followed)
{
	const uint64_t hz = 12500000;
	struct span_clock clock = { 0 };
	struct span_scale scale = { .clock = &clock };

	span_clock_add(&clock, (struct clock_point){ BOOT_NS, 300 * hz, hz });
	span_clock_add(&clock, (struct clock_point){ BOOT_NS + 10 * NS_PER_S, 2 * hz, hz });
	assert_int_equal(span_scale_cpu_ns(&scale, NS_PER_S), BOOT_NS + 9 * NS_PER_S);
	span_clock_free(&clock);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(times_survive_each_jump_and_wrap),
		cmocka_unit_test(clock_that_starts_again_is_followed),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
