/* SPDX-License-Identifier: MIT */
/* What each process did in a period: its clients added up, and its requests. */
#ifndef ANALYSIS_ACTIVITY_H
#define ANALYSIS_ACTIVITY_H

#include "base/sample.h"

/* Fills in @sample's processes from its clients. */
void activity_sum_clients(struct gpu_sample *sample);

/* Waits tell which completions were signalled on time. */
#define ACTIVITY_EVENTS (EVENT_BIT(SUBMIT) | EVENT_BIT(COMPLETE) | EVENT_BIT(RETIRE) | WAIT_EVENTS)

struct activity;

struct activity *activity_new(void);
void activity_free(struct activity *activity);
int activity_add(struct activity *activity, const struct event *event);

/* Adds requests to @sample's processes, and those processes that polling did not see. */
void activity_fill(struct activity *activity, struct gpu_sample *sample, bool cumulative);

double client_busiest(const struct client_sample *client);

/* Each sorts a list in place. */
enum client_order {
	BY_USE,
	BY_MEMORY,
	BY_PID,
	BY_NAME,
	CLIENT_ORDERS
};
void client_list_sort(struct client_list *list, enum client_order order);

#endif
