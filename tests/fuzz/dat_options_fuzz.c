// SPDX-License-Identifier: MIT
/* The part of a trace.dat that we read ourselves. libtracecmd reads the rest, in a process of its own. */
#include "harness.h"
#include "import/trace_dat_options.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	static struct dat_options options;
	struct input input;

	harness_input(&input, data, size);
	dat_options_read(&options, input.fd);
	dat_options_counts_ns(&options, dat_options_clock(&options, ""));
	input_close(&input);
	return 0;
}
