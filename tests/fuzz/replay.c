// SPDX-License-Identifier: MIT
/* usage: TARGET FILE... Runs a fuzz target on each file, for builds that have no libFuzzer. */
#include <err.h>
#include <stdio.h>

#include "harness.h"

int main(int argc, char **argv)
{
	static uint8_t data[1 << 20];

	for (int i = 1; i < argc; i++) {
		FILE *file = fopen(argv[i], "re");

		if (!file)
			err(1, "cannot open %s", argv[i]);
		LLVMFuzzerTestOneInput(data, fread(data, 1, sizeof(data), file));
		fclose(file);
	}
	return 0;
}
