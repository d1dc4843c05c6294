// SPDX-License-Identifier: MIT
/* Metric XML, and its equations. */
#include "harness.h"
#include "oa/equations.h"
#include "oa/metric_xml.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	static const struct oa_device device = { 12000000,
						 0x1912,
						 .max_hz = 1000000000,
						 .has_topology = true,
						 .slice_mask = 1,
						 .subslice_masks = { 7 },
						 .eus = 24 };
	struct oa_deltas deltas = { .intervals = 1 };
	const struct oa_format *format;
	struct metric_set *sets = NULL;

	for (size_t i = 0; i < OA_VALUES; i++)
		deltas.values[i] = i % 3 ? UINT64_MAX >> i % 64 : 0;
	oa_format_find(NULL, "A32u40_A4u32_B8_C8", &format);
	metric_sets_load(harness_path(data, size), &sets);

	for (const struct metric_set *set = sets; set; set = set->next) {
		struct equations equations = { 0 };

		if (!equations_compile(&equations, set, &device, format))
			equations_evaluate(&equations, &deltas);
		equations_free(&equations);
		for (size_t i = 0; i < set->list_count; i++)
			equation_holds(set->lists[i].availability, &device);
	}
	metric_sets_free(sets);
	return 0;
}
