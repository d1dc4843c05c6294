// SPDX-License-Identifier: MIT
/* What is typed on a command line: events, engines and device filters. A cgroup's path is a user's words too. */
#include <stdlib.h>

#include "base/event.h"
#include "base/selection.h"
#include "device/cgroup.h"
#include "device/gpu.h"
#include "harness.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	struct gpu gpus[] = { { .vendor_id = 0x8086, .address = "0000:00:02.0" },
			      { 1, 0x8086, .address = "0000:03:00.0" } };
	char *text = harness_string(data, size);
	struct selection selection = { 0 };

	if (!selection_parse_option(&selection, text))
		free(selection_command(&selection));
	engine_parse(text);
	cgroup_label_of_path(text);
	gpu_filter(text, gpus, ARRAY_SIZE(gpus));
	free(text);
	return 0;
}
