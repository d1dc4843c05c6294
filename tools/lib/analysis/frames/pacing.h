/* SPDX-License-Identifier: MIT */
/*
 * Holds each frame until its neighbours have come, and then passes it on with a verdict.
 * Set the first three members, and zero the others.
 */
#ifndef ANALYSIS_FRAMES_PACING_H
#define ANALYSIS_FRAMES_PACING_H

#include "analysis/frames/verdict.h"

/* A program that shows nothing for longer than this, and not for the GPU's sake, is at rest. */
#define REST_NS NS_PER_S

struct pacing {
	void (*on_frame)(void *context, const struct paced_frame *paced);
	void *context;
	uint64_t delay_ns; /* how far the clock's samples may lag behind the frames */

	struct pace *paces;
	struct clock_samples clock;
	uint64_t *claimed[SCREENS_MAX];
};

/* The same for the frames of one program on one screen. */
static inline uint64_t frame_key(const struct frame *frame)
{
	return (uint64_t)frame->process->index * SCREENS_MAX + frame->screen->index;
}

void pacing_add(struct pacing *pacing, const struct frame *frame);
void pacing_add_clock(struct pacing *pacing, struct interval period, double mhz);
/* Passes on the frames that can have no more neighbours by @now_ns. NO_TIME passes on all. */
void pacing_advance(struct pacing *pacing, uint64_t now_ns);
void pacing_free(struct pacing *pacing);

#endif
