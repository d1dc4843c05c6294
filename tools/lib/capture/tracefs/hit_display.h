/* SPDX-License-Identifier: MIT */
#ifndef CAPTURE_TRACEFS_HIT_DISPLAY_H
#define CAPTURE_TRACEFS_HIT_DISPLAY_H

#include "capture/tracefs/hit_state.h"

void hit_display_add(struct hits *hits, const struct hit *hit);

#endif
