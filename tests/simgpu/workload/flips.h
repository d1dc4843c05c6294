/* SPDX-License-Identifier: MIT */
/* A program that draws frames and puts each on the screen, as a full-screen game does. */
#ifndef SIMGPU_WORKLOAD_FLIPS_H
#define SIMGPU_WORKLOAD_FLIPS_H

#include <stdbool.h>

struct flips {
	long count;
	long draw_us;
	long period_us; /* from one frame's start to the next, at least */
	long odd_every; /* each such frame is odd in these two ways; 0 for none */
	long odd_draw_us; /* 0 for the usual */
	long odd_sleep_us;
	bool is_async;
};

/* Prints a line for each frame: its number, its buffer (0 or 1), and the vblank that the driver gave. */
void flips_run(int fd, const struct flips *flips);

#endif
