/* SPDX-License-Identifier: MIT */
/* Follows each frame from the request that writes its buffer, through any compositor, to its flip. */
#ifndef MODEL_DISPLAY_FRAMES_H
#define MODEL_DISPLAY_FRAMES_H

#include "model/display/frame_queue.h"

/* Takes an event of the display, or the end of a buffer. */
void frames_add(struct timeline *timeline, const struct event *event);
/* For when events have been lost, and with @is_end for the end of the capture. */
void frames_break(struct timeline *timeline, bool is_end);
/* Call frames_break() first. */
void frames_free(struct timeline *timeline);

#endif
