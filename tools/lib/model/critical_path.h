/* SPDX-License-Identifier: MIT */
/* Explains a wait by walking the graph of fences backwards from the request that it was for. */
#ifndef MODEL_CRITICAL_PATH_H
#define MODEL_CRITICAL_PATH_H

#include "model/timeline_state.h"

void critical_path_note_slice(const struct timeline *timeline, const struct slice *slice);

/* Fills in @wait's parts and its chain, which lasts until the next call. @is_whole: no event was lost meanwhile. */
void critical_path_explain(struct timeline *timeline, struct wait *wait,
			   const struct request *request, bool is_whole);

#endif
