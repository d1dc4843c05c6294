/* SPDX-License-Identifier: MIT */
/* A frame, and what comparing it with its neighbours has shown. */
#ifndef ANALYSIS_FRAMES_PACED_FRAME_H
#define ANALYSIS_FRAMES_PACED_FRAME_H

#include "model/display/frame.h"

/* Each part of a frame is a cause, and these are the others. */
enum {
	CAUSE_COMPOSITOR = FRAME_PARTS,
	CAUSE_CLOCK,
	CAUSES
};

enum bound {
	BOUND_UNKNOWN,
	BOUND_CPU,
	BOUND_GPU,
	BOUND_DISPLAY,
	BOUNDS
};

/* A time that is not known is NO_TIME. */
struct paced_frame {
	struct frame frame;
	uint64_t gap_ns; /* since its program's previous frame reached the screen */
	uint64_t displayed_ns; /* until the next did */
	bool ends_rest; /* its program had nothing to show, so its gap and interval say nothing of its pace */

	uint64_t missed; /* the vblanks that it should have been shown at */
	uint64_t
		screen_missed; /* those of them that had no flip, and that no other frame has claimed */
	enum bound bound;

	bool is_hitch;
	uint64_t usual_gap_ns;
	int cause;
	uint64_t cause_ns; /* the part of the frame that is to blame */
	uint64_t usual_cause_ns;
	struct rival culprit; /* another process, where the cause has one */
	double mhz, usual_mhz; /* for CAUSE_CLOCK */
};

#endif
