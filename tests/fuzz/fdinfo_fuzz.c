// SPDX-License-Identifier: MIT
#include <stdlib.h>

#include "harness.h"
#include "monitor/fdinfo.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	char *text = harness_string(data, size);
	struct fdinfo fdinfo;

	fdinfo_parse(text, &fdinfo);
	free(text);
	return 0;
}
