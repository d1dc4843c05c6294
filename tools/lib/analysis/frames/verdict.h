/* SPDX-License-Identifier: MIT */
/* Judges a frame by its neighbours: whether it is a hitch, why, and how many vblanks it missed. */
#ifndef ANALYSIS_FRAMES_VERDICT_H
#define ANALYSIS_FRAMES_VERDICT_H

#include "analysis/frames/paced_frame.h"

/* On each side of a frame. */
#define NEIGHBOURS    8
#define CLOCK_SAMPLES 2048

/* The time from one shown frame to the next. If frames were dropped in it, the parts are the longest one's. */
struct gap {
	uint64_t length_ns;
	uint64_t vblanks;
	uint64_t parts_ns[FRAME_PARTS];
	struct rival rival;
	struct rival producer;
	bool has_drops;
};

/* A ring of the GPU's mean frequencies, each over a period. */
struct clock_samples {
	struct clock_sample {
		struct interval period;
		double mhz;
	} items[CLOCK_SAMPLES];
	uint64_t count;
};

void verdict_give(struct paced_frame *paced, const struct gap *gap, const struct gap *neighbours,
		  size_t count, const struct clock_samples *clock);

#endif
