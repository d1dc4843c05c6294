/* SPDX-License-Identifier: MIT */
/* Explains a frame's time, by following each of its requests as if the screen had waited for it. */
#ifndef MODEL_DISPLAY_FRAME_PATH_H
#define MODEL_DISPLAY_FRAME_PATH_H

#include "model/display/state.h"

/* A drawer's frames must come in order. */
void frame_path_explain(struct timeline *timeline, struct open_frame *open);
/* Tells the observer of the time from a commit until the frame was done, or until @end_ns. */
void frame_path_tell_wait(struct timeline *timeline, const struct open_frame *open,
			  const struct request *request, uint64_t end_ns, bool is_unfinished);

#endif
