// SPDX-License-Identifier: MIT
/*
 * usage: kernel-log [MARK]
 *
 * Prints a mark for the end of the kernel's log. Fails, and lists them, if the
 * kernel has made complaints since MARK.
 */
#include <inttypes.h>
#include <stdlib.h>

#include "../lib/kernel_log.h"

int main(int argc, char **argv)
{
	uint64_t next = argc > 1 ? strtoull(argv[1], NULL, 10) : KERNEL_LOG_END;
	unsigned int complaints = kernel_log_check(&next, stderr, "# ");

	printf("%" PRIu64 "\n", next);
	return complaints != 0;
}
