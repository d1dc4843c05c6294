/* SPDX-License-Identifier: MIT */
/* The processes of a capture. Initialise the table with zeros. */
#ifndef MODEL_PROCESS_H
#define MODEL_PROCESS_H

#include "base/event.h"
#include "base/hash.h"
#include "base/phrase.h"

/* Processes past this limit count as unknown. */
#define PROCESSES_MAX 32768

struct process {
	uint64_t key; /* the pid, for the first process with that pid */
	uint64_t pid;
	unsigned int index; /* from 0, in order of appearance */
	bool is_thread; /* the capture gave only a thread id */
	bool is_named;
	char name[COMM_SIZE];

	bool has_threads_name; /* the process's own name is not known yet */
	uint32_t last_ctx;
	struct {
		uint64_t time_ns;
		uint32_t ctx;
		uint32_t seqno;
	} last_completion;
	struct drawer *drawer; /* or NULL */
	struct process *current; /* in the first process with a pid: the one that has it now */
	UT_hash_handle hh;
};

struct processes {
	struct process *table;
	bool overflowed;
};

/* NULL if the event names none. A pid that comes with a new name and context is a new process. */
struct process *processes_get(struct processes *processes, const struct event *event);
void processes_free(struct processes *processes);

/* As "game (pid 7)". @process may be NULL. Only the second is safe to print. */
struct phrase process_label(const struct process *process);
struct phrase phrase_process(const struct process *process);

#endif
