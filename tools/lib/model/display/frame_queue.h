/* SPDX-License-Identifier: MIT */
/* Keeps each program's frames in order, until their fate is known and they can be explained. */
#ifndef MODEL_DISPLAY_FRAME_QUEUE_H
#define MODEL_DISPLAY_FRAME_QUEUE_H

#include "model/display/state.h"

struct open_frame *frame_queue_add(struct timeline *timeline, struct drawer *drawer);
void frame_queue_add_request(struct display *display, struct request *request);
/* The last request that drew an open frame, or NULL. */
struct request *frame_queue_request_of(const struct display *display,
				       const struct open_frame *open);

/* Takes @open from its buffer, or from its list, and puts it on @list. */
void frame_queue_hand_on(struct open_frame *open, struct open_frame **list);
/* For a frame that has been shown or dropped or, unless @is_known, for one to forget. It may be freed. */
void frame_queue_close(struct timeline *timeline, struct open_frame *open, bool is_known);

/* Gives the observer the frames that can be explained by now or, if @is_forced, all that are due. */
void frame_queue_tell(struct timeline *timeline, bool is_forced);

#endif
