/* SPDX-License-Identifier: MIT */
/* Sums a sample's DRM clients by process, and sorts them. */
#ifndef MONITOR_CLIENTS_H
#define MONITOR_CLIENTS_H

#include "monitor/sample.h"

/* Fills in @sample's processes from its clients. */
void clients_sum(struct gpu_sample *sample);
/* Returns @sample's entry for process @pid, adding one if there is none. */
struct client_sample *clients_process(struct gpu_sample *sample, uint32_t pid);

/* Adds @part's use of engines and memory to @sum's. */
void client_add(struct client_sample *sum, const struct client_sample *part);
double client_busiest(const struct client_sample *client);

enum client_order {
	BY_USE,
	BY_MEMORY,
	BY_PID,
	BY_NAME,
	CLIENT_ORDERS
};
void client_list_sort(struct client_list *list, enum client_order order);

#endif
