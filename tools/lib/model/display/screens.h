/* SPDX-License-Identifier: MIT */
/* The screens, their refresh intervals, and their counts of vblanks. */
#ifndef MODEL_DISPLAY_SCREENS_H
#define MODEL_DISPLAY_SCREENS_H

#include "model/display/state.h"

/* Returns NULL if there are too many. */
struct screen *screens_get(struct display *display, const struct event *event);
/* Takes a vblank or a flip. */
void screen_see(struct screen *screen, const struct event *event);
/* For when events have been lost. */
void screen_forget(struct screen *screen);

#endif
