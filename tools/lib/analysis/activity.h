/* SPDX-License-Identifier: MIT */
/* Each process's requests and frames in a period, for the monitor. */
#ifndef ANALYSIS_ACTIVITY_H
#define ANALYSIS_ACTIVITY_H

#include "monitor/sample.h"

/* Waits tell which completions were signalled on time. */
#define ACTIVITY_EVENTS                                                              \
	(EVENT_BIT(SUBMIT) | EVENT_BIT(COMPLETE) | EVENT_BIT(RETIRE) | WAIT_EVENTS | \
	 EVENT_BIT(FENCE_WAIT) | FRAME_EVENTS | EVENT_BIT(RESET) | EVENT_BIT(PROCESS))

struct activity;

struct activity *activity_new(bool by_thread);
void activity_free(struct activity *activity);
int activity_add(struct activity *activity, const struct event *event);

/* Adds requests and frames to @sample's processes, and those processes that polling did not see. */
void activity_fill(struct activity *activity, struct gpu_sample *sample);
/* Starts the counts again. The sample's histograms of latency go with them. */
void activity_end_period(struct activity *activity);

#endif
