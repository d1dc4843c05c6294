/* SPDX-License-Identifier: MIT */
/* Whose buffers were evicted or shrunk, for whom, and what that cost. Initialise it with zeros. */
#ifndef ANALYSIS_MEMORY_PRESSURE_H
#define ANALYSIS_MEMORY_PRESSURE_H

#include "analysis/figure.h"
#include "analysis/memory/ledger.h"

struct pressure {
	struct episode *episodes; /* the last of each process that needed room */
	struct eviction *evictions;
};

extern const struct column pressure_columns[];

/* Takes the events about objects, before the ledger does. @process may be NULL. */
void pressure_add(struct pressure *pressure, struct ledger *ledger, const struct event *event,
		  const struct process *process);
/* @pid has submitted, and so has the room that it needed. */
void pressure_add_submit(struct pressure *pressure, uint64_t pid);
void pressure_describe(struct pressure *pressure, const struct scope *scope, struct figure *list);
void pressure_free(struct pressure *pressure);

#endif
