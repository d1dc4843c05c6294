// SPDX-License-Identifier: MIT
/* The GPU's time is the host's monotonic clock. */
#include <time.h>

#include "gpu.h"

uint64_t clock_ns(void)
{
	struct timespec now;

	clock_gettime(CLOCK_MONOTONIC, &now);
	return now.tv_sec * 1000000000ull + now.tv_nsec;
}

uint64_t clock_ticks(void)
{
	return clock_ns() * TIMESTAMP_MHZ / 1000;
}
