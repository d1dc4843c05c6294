/* SPDX-License-Identifier: MIT */
/* The state that the files of this folder share. */
#ifndef MODEL_DISPLAY_STATE_H
#define MODEL_DISPLAY_STATE_H

#include "model/display/frame.h"
#include "model/timeline_state.h"

#define RECENT_REQUESTS 8192

/* A process that has used a buffer which could be shown. */
struct drawer {
	struct process *process;
	bool is_presenter; /* a buffer that it drew has been committed */
	bool is_compositor;
	struct open_frame *frames; /* in the order that they were drawn */
	unsigned int frame_count;
	const struct open_frame
		*drawing; /* the last that it wrote to, of those on a screen's buffers */
	struct open_frame *taken; /* other programs' frames that it has read, and not yet shown */
	struct open_frame *newest_shown; /* only while a flip is being handled */
	struct last_present {
		uint64_t time_ns;
		uint64_t epoch;
	} * presents; /* by the index of the screen */
	size_t present_count;
	uint64_t next_request; /* in the recent requests, the first that no frame has claimed */

	/* Of the frames that the observer has been given. The times are 0 if there is none in this epoch. */
	uint64_t epoch;
	uint64_t done_ns;
	uint64_t shown_ns;
	struct drawer *next;
	bool is_taker; /* and so among the display's takers */
	struct drawer *next_taker;
};

struct open_frame {
	struct frame frame;
	bool is_closed; /* it has been shown or dropped */
	uint64_t closed_ns;
	uint64_t number; /* from 1 */
	struct drawer *drawer;
	uint64_t buffer; /* its id */
	struct open_frame **home; /* its buffer's pointer to it, until it is taken or committed */
	bool is_queued; /* among its drawer's frames */
	struct open_frame *prev, *next; /* there, and later among the frames that are due */

	/* A compositor's list of taken frames, or a screen's of committed ones. */
	struct open_frame **list;
	struct open_frame *list_prev, *list_next;
	uint64_t carrier; /* the number of the compositor's frame that has it, or 0 */
	struct request *carriers_request;
	uint64_t commit_ns; /* or 0 */
	unsigned int plane;
	bool is_async;

	/* Once it is due: its last request, and where its requests are among the recent ones. */
	struct request *request;
	uint64_t first_request;
	uint64_t last_request;
};

struct display {
	struct screen *screens[SCREENS_MAX];
	unsigned int screen_count;
	struct buffer *buffers;
	struct drawer *drawers;
	struct drawer *takers; /* those that have taken a frame in this epoch */
	uint64_t epoch;
	uint64_t frames;
	struct open_frame *due; /* their fate is known, and they await their explanation */
	unsigned int due_count;
	struct request *recent[RECENT_REQUESTS]; /* a ring of the drawers' requests */
	uint64_t recent_count;
};

/* Returns NULL if the ring has moved on. */
static inline struct request *recent_request(const struct display *display, uint64_t index)
{
	return display->recent_count - index <= RECENT_REQUESTS ?
		       display->recent[index % RECENT_REQUESTS] :
		       NULL;
}

#endif
