// SPDX-License-Identifier: MIT
/* u_trace's three dialects, below a line of the program's own. */
#include <stdlib.h>

#include "harness.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	static const char first[] = "This line is the program's own, and long.\n";
	char *file = xalloc(sizeof(first) + size);

	memcpy(stpcpy(file, first), data, size);
	harness_capture(file, strlen(first) + size);
	free(file);
	return 0;
}
