/* SPDX-License-Identifier: MIT */
/* Fires the flight recorder's trigger on a frame that the report would call late. */
#ifndef ANALYSIS_FRAMES_LATE_FRAMES_H
#define ANALYSIS_FRAMES_LATE_FRAMES_H

#include "recording/trigger.h"

/* A frame is known to be late only once its neighbours have come, which takes up to this long. */
#define LATE_FRAMES_DELAY_NS (1200 * NS_PER_MS)

/* Sets @trigger's watcher, which trigger_free() frees. */
void late_frames_watch(struct trigger *trigger, uint64_t limit_ns);

#endif
