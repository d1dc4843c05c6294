/* SPDX-License-Identifier: MIT */
#ifndef ANALYSIS_FRAMES_HITCH_EXPLANATION_H
#define ANALYSIS_FRAMES_HITCH_EXPLANATION_H

#include "analysis/frames/paced_frame.h"

/* Both give NULL if @paced is no hitch, or that is not known. */
const char *hitch_cause(const struct paced_frame *paced);
/* The other program that made it late, which for a compositor's delay is whoever delayed that. */
const struct process *hitch_rival(const struct paced_frame *paced);

/* Both are safe to print. */
struct sentence hitch_explanation(const struct paced_frame *paced);
struct phrase phrase_screen(const struct screen *screen);

#endif
