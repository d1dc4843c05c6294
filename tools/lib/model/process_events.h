/* SPDX-License-Identifier: MIT */
/* Picks the events of some processes and their children. Set @choice, and zero the other members. */
#ifndef MODEL_PROCESS_EVENTS_H
#define MODEL_PROCESS_EVENTS_H

#include "model/lineage.h"

struct process_events {
	struct process_choice choice;
	uint64_t matched;
	struct process_list seen;
	uint64_t last_pid;
	struct owned *owned;
	struct lineage lineage;
};

/* An event that names no process goes with the context or the object that it is about. */
bool process_events_passes(struct process_events *events, const struct event *event);
void process_events_free(struct process_events *events);

#endif
