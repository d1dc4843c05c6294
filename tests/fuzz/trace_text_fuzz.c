// SPDX-License-Identifier: MIT
/* Telling the kind of a file, and the text of perf script, ftrace and trace-cmd. */
#include "harness.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	/* That is libtracecmd's to parse, in a process of its own. */
	if (!size || *data != 0x17)
		harness_capture(data, size);
	return 0;
}
