/* SPDX-License-Identifier: MIT */
/* Makes the module's events from the hits of kprobe events, which must come in time order. */
#ifndef CAPTURE_TRACEFS_HITS_H
#define CAPTURE_TRACEFS_HITS_H

#include "capture/tracefs/hit_state.h"

void hits_add(struct hits *hits, const struct hit *hit);
/* For when hits have been lost, and at the end. */
void hits_forget(struct hits *hits);

#endif
