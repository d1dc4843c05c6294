// SPDX-License-Identifier: MIT
#include <stdlib.h>
#include <string.h>

#include "analysis/busy.h"
#include "analysis/histogram.h"
#include "base/util.h"
#include "../unit.h"

#define VALUES 5000
#define TICKS  400000

static int by_value(const void *a, const void *b)
{
	return (*(const uint64_t *)a > *(const uint64_t *)b) -
	       (*(const uint64_t *)a < *(const uint64_t *)b);
}

TEST(percentiles_are_within_one_percent_of_a_sort)
{
	static uint64_t values[VALUES];

	for (uint64_t seed = 1, round = 0; round < 20; round++) {
		struct histogram histogram = { 0 };

		for (size_t i = 0; i < VALUES; i++) {
			values[i] = next_random(&seed) >> (3 * round + i % 4);
			histogram_add(&histogram, values[i], false);
		}
		qsort(values, VALUES, sizeof(*values), by_value);
		for (unsigned int percent = 1; percent < 100; percent++) {
			uint64_t exact = values[VALUES / 100 * percent - 1];
			uint64_t ours = histogram_percentile(&histogram, percent);

			assert_true((ours > exact ? ours - exact : exact - ours) <= exact / 100);
		}
		assert_int_equal(histogram_percentile(&histogram, 100), values[VALUES - 1]);
		histogram_free(&histogram);
	}
}

TEST(union_matches_a_bitmap_in_bounded_memory)
{
	static char ticks[TICKS];
	uint64_t seed = 3, expected = 0;
	struct busy busy = { 0 };

	for (uint64_t end = 100; end < TICKS; end += next_random(&seed) % 40) {
		uint64_t late = next_random(&seed) % 50, length = next_random(&seed) % 15;

		busy_add(&busy, end - late - length, end - late);
		memset(ticks + end - late - length, 1, length);
	}
	for (size_t i = 0; i < TICKS; i++)
		expected += ticks[i];
	assert_int_equal(busy.total_ns, expected);
	assert_in_range(busy.capacity, 1, 2048);

	busy_add(&busy, 0, TICKS);
	assert_int_equal(busy.total_ns, TICKS);
	busy_free(&busy);
}

TEST(nth_smallest_matches_a_sort)
{
	uint64_t seed = 5, sorted[33], shuffled[33];

	for (size_t round = 0; round < 5000; round++) {
		size_t count = 1 + round % ARRAY_SIZE(sorted), rank = next_random(&seed) % count;

		for (size_t i = 0; i < count; i++)
			sorted[i] = shuffled[i] = next_random(&seed) % (1 + round % 50);
		qsort(sorted, count, sizeof(*sorted), by_value);
		assert_int_equal(nth_smallest(shuffled, count, rank), sorted[rank]);
	}
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(percentiles_are_within_one_percent_of_a_sort),
		cmocka_unit_test(union_matches_a_bitmap_in_bounded_memory),
		cmocka_unit_test(nth_smallest_matches_a_sort),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
