/* SPDX-License-Identifier: MIT */
/* The processes of a capture. Zeroed, the table is empty. */
#ifndef ANALYSIS_PROCESS_H
#define ANALYSIS_PROCESS_H

#include "base/event.h"
#include "base/hash.h"

/* Later ones count as unknown. */
#define PROCESSES_MAX 32768

struct process {
	uint64_t key; /* the pid */
	unsigned int index; /* from 0, in order of appearance */
	bool is_thread; /* the capture gave only a thread id */
	bool is_named;
	char name[COMM_SIZE];
	UT_hash_handle hh;
};

struct processes {
	struct process *table;
	bool overflowed;
};

/* NULL if the event names none. */
struct process *processes_get(struct processes *processes, const struct event *event);
void processes_free(struct processes *processes);

#endif
