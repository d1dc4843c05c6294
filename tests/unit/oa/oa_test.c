// SPDX-License-Identifier: MIT
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "base/util.h"
#include "oa/equations.h"
#include "../unit.h"

/* Where each counter is, written out from the hardware's layouts and not from our table. */
struct place {
	unsigned int offset;
	unsigned int high; /* of the fifth byte, or 0 */
	unsigned int bits; /* 0 if the format lacks it */
};

static const struct layout {
	const char *name;
	unsigned int a_count, a_offset, a_bits, b_offset, c_offset, clocks_bits;
} layouts[] = {
	{ "A13", 13, 12, 32, 0, 0, 0 },
	{ "A29", 29, 12, 32, 0, 0, 0 },
	{ "A13_B8_C8", 13, 12, 32, 64, 96, 0 },
	{ "A45_B8_C8", 45, 12, 32, 192, 224, 0 },
	{ "A32u40_A4u32_B8_C8", 36, 16, 40, 192, 224, 32 },
	{ "OAR_A32u40_A4u32_B8_C8", 36, 16, 40, 192, 224, 32 },
	{ "A24u40_A14u32_B8_C8", 38, 16, 40, 192, 224, 32 },
	{ "OAM_MPEC8u64_B8_C8", 8, 32, 64, 96, 128, 64 },
	{ "OAM_MPEC8u32_B8_C8", 8, 32, 32, 64, 96, 64 },
	{ "A36u64_B8_C8", 36, 32, 64, 320, 352, 64 },
	{ "A38u64_R2u64_B8_C8", 38, 32, 64, 352, 384, 64 },
	{ "PEC64u64", 64, 32, 64, 0, 0, 64 },
};

static struct place place_of(const struct layout *layout, unsigned int i)
{
	bool narrow = i >= 32 || (layout->a_count == 38 && (i < 4 || (i >= 24 && i < 28)));

	if (i == OA_CLOCKS)
		return (struct place){ layout->clocks_bits == 64 ? 24 : 12, 0,
				       layout->clocks_bits };
	if (i >= OA_B && i < OA_TICKS && layout->b_offset)
		return (struct place){ i >= OA_C ? layout->c_offset + 4 * (i - OA_C) :
						   layout->b_offset + 4 * (i - OA_B),
				       0, 32 };
	if (i >= layout->a_count)
		return (struct place){ 0 };
	if (layout->a_bits != 40)
		return (struct place){ layout->a_offset + i * layout->a_bits / 8, 0,
				       layout->a_bits };
	if (i >= 36)
		return (struct place){ i == 36 ? 160 : 184, 0, 32 };
	return (struct place){ 16 + 4 * i, narrow ? 0 : 160 + i, narrow ? 32 : 40 };
}

static void check_layout(const struct layout *layout, uint64_t seed)
{
	uint64_t counters[OA_VALUES], expected[OA_VALUES] = { 0 };
	uint8_t reports[2][OA_REPORT_MAX] = { 0 };
	struct oa_deltas deltas = { 0 };
	const struct oa_format *format;

	assert_int_equal(oa_format_find(NULL, layout->name, &format), 0);
	for (unsigned int i = 0; i < OA_VALUES; i++)
		counters[i] = next_random(&seed);

	for (int round = 0; round < 500; round++) {
		uint8_t *report = reports[round % 2];

		for (unsigned int i = 0; i < OA_VALUES; i++) {
			struct place place = place_of(layout, i);
			uint64_t step = place.bits ? next_random(&seed) >>
							     (64 - place.bits + round % 3 * 12) :
						     0;

			assert_int_equal(oa_format_has(format, i), place.bits || i == OA_TICKS);
			counters[i] += step;
			expected[i] += round ? step : 0;
			memcpy(report + place.offset, &counters[i], place.bits / 32 * 4);
			if (place.high)
				report[place.high] = counters[i] >> 32;
		}
		if (round)
			oa_deltas_add(&deltas, format, reports[!(round % 2)], report, 0);
	}
	assert_memory_equal(deltas.values, expected, sizeof(expected));
}

TEST(random_increments_come_back_exactly_across_wraps)
{
	size_t known = 0;

	for (size_t i = 0; i < oa_format_count; i++)
		known += !!oa_formats[i].size;
	assert_int_equal(known, ARRAY_SIZE(layouts));
	for (size_t i = 0; i < known; i++)
		check_layout(&layouts[i], i + 1);
}

/* Returns the equation's value, -1 if it is unknown, or an error. A0 is 2^63, and A1 is 7. */
static double value_of(const char *equation)
{
	const struct oa_device device = { .timestamp_hz = 12000000,
					  .pci_id = 0x1912,
					  .has_topology = true,
					  .slice_mask = 3,
					  .subslice_masks = { 7, 5 },
					  .eus = 40 };
	struct metric metrics[] = { { "It", "", "", "float", (char *)equation, "" },
				    { "Seven", "", "", "uint64", "A 1 READ", "" } };
	const struct metric_set set = { "Set", .metrics = metrics, .metric_count = 2 };
	const struct oa_format *format;
	struct equations equations;
	double value;

	oa_format_find(NULL, "A32u40_A4u32_B8_C8", &format);
	value = equations_compile(&equations, &set, &device, format);
	if (value == 0) {
		equations_evaluate(&equations, &(struct oa_deltas){ .values = { 1ull << 63, 7 } });
		value = equations.results[0].value ? equations.results[0].value->real : -1;
	}
	equations_free(&equations);
	return value;
}

TEST(equations_give_their_arithmetic)
{
	static const struct {
		const char *equation;
		double value;
	} cases[] = {
		{ "$Seven 2 UDIV", 3 },
		{ "$Seven 2 FDIV", 3.5 },
		{ "$Seven 0 UDIV", 0 },
		{ "$Seven 0 FDIV", 0 },
		{ "$Seven 2 FDIV 3 UMUL", 10 },
		{ "$Seven 9 USUB", 0 },
		{ "$Seven 9 UMIN 0x10 UADD", 23 },
		{ "$Seven 2 << 1 >> 6 AND", 6 },
		{ "$Seven 0.5 FSUB 2 FMUL 1 FADD 4 FMAX", 14 },
		{ "$Seven 7 UGTE $Seven 7 ULTE && true &&", 1 },
		{ "$Seven 7 UGT $Seven 7 ULT UADD", 0 },
		{ "A 0 READ 1000000000 UMUL A 0 READ UDIV", 1e9 },
		{ "$SubsliceMask", 7 | 5 << 3 },
		{ "$EuCoresTotalCount $EuSlicesTotalCount UDIV", 20 },
		{ "PERFCNT 0 READ 1 UADD", -1 },
		{ "A 40 READ", -1 },
		{ "1 UADD", -EINVAL },
		{ "1 2", -EINVAL },
		{ "", -EINVAL },
		{ "A 1 UADD", -EINVAL },
		{ "$Nothing", -EINVAL },
		{ "$It", -ELOOP },
	};

	for (size_t i = 0; i < ARRAY_SIZE(cases); i++)
		if (value_of(cases[i].equation) != cases[i].value)
			fail_msg("'%s' is %f", cases[i].equation, value_of(cases[i].equation));
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(random_increments_come_back_exactly_across_wraps),
		cmocka_unit_test(equations_give_their_arithmetic),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
