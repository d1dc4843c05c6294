// SPDX-License-Identifier: MIT
/* The module's file i915_trace_buffers, and the summary of it. */
#include "analysis/memory/summary.h"
#include "harness.h"
#include "memory/from_module.h"
#include "output/inventory.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	static const enum grouping groupings[] = { GROUP_BY_PROCESS, GROUP_BY_NAME, GROUP_BY_CGROUP,
						   GROUP_BY_BUFFER };
	struct inventory inventory = { 0 };
	struct figure *summary;
	struct input input;

	harness_input(&input, data, size);
	inventory_parse(&inventory, &input, 0);
	input_close(&input);
	inventory_merge_imports(&inventory);

	summary = memory_summary_describe(&inventory, groupings[size % ARRAY_SIZE(groupings)],
					  NULL);
	inventory_print_text(summary, harness_writer());
	inventory_print_csv(summary, harness_writer());
	figure_free(summary);
	inventory_free(&inventory);
	return 0;
}
