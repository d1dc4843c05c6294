/* SPDX-License-Identifier: MIT */
/* What the model gives of the display: screens and frames. Documentation/frames.md has the rules. */
#ifndef MODEL_DISPLAY_FRAME_H
#define MODEL_DISPLAY_FRAME_H

#include "model/request.h"

#define SCREENS_MAX	 64
#define SCREEN_PLANES	 32
#define RECENT_REFRESHES 15

struct screen {
	uint32_t device;
	uint32_t number; /* the index of its CRTC */
	unsigned int index; /* from 0, in order of appearance */
	uint64_t refresh_ns; /* at present, or 0 if that is unknown */

	/* The rest is the timeline's own. */
	uint32_t vblank; /* the last that was seen, and its time or 0 */
	uint64_t vblank_ns;
	uint64_t refreshes_ns[RECENT_REFRESHES];
	uint64_t refresh_count;
	bool has_flipped;
	uint32_t flip_vblank;
	uint64_t idle_vblanks;
	uint64_t planes[SCREEN_PLANES]; /* the buffer that was last committed to each, or 0 */
	struct open_frame *committed;
};

/* What the time from a program's previous frame up to this one's flip went on. */
enum frame_part {
	FRAME_SUBMISSION, /* counted only from the previous frame's flip */
	FRAME_EXECUTION,
	FRAME_QUEUE,
	FRAME_DEPENDENCY,
	FRAME_UNEXPLAINED, /* it was submitted and not done, but no more is known */
	FRAME_AFTER, /* it was done, and was for the compositor or the display to show */
	FRAME_PARTS
};

/* A time that is not known is NO_TIME. */
struct frame {
	const struct process *process;
	const struct screen *screen;
	uint64_t epoch; /* events may be missing between two frames that differ in this */
	bool is_dropped;
	bool is_direct; /* its own buffer was flipped */
	bool is_composite; /* its program shows other programs' frames */

	/* Of the last request that drew it. @serial is 0 if that is unknown, or the CPU drew it. */
	uint64_t serial;
	const struct engine *engine;
	uint32_t ctx;
	uint32_t seqno;

	uint64_t begin_ns; /* its first submit */
	uint64_t present_ns; /* its last submit or, if it has none, its commit */
	uint64_t interval_ns; /* since its program's previous present on that screen */
	uint64_t start_ns; /* on the GPU */
	uint64_t done_ns;
	uint64_t busy_ns;
	enum basis basis; /* of those three, and of @parts_ns */

	uint64_t shown_ns;
	uint32_t vblank;
	uint64_t idle_vblanks; /* how many vblanks its screen has had with no flip, so far */

	uint64_t parts_ns[FRAME_PARTS];
	struct rival rival; /* who had the engine for most of FRAME_QUEUE */
	struct rival producer; /* whose request was most of FRAME_DEPENDENCY */

	/* The process that showed it, if that is another. The times are parts of FRAME_AFTER. */
	const struct process *compositor;
	uint64_t compositing_ns;
	struct rival compositors_rival;
};

static inline uint64_t frame_gpu_ns(const uint64_t parts_ns[FRAME_PARTS])
{
	return parts_ns[FRAME_EXECUTION] + parts_ns[FRAME_QUEUE] + parts_ns[FRAME_DEPENDENCY] +
	       parts_ns[FRAME_UNEXPLAINED];
}

#endif
