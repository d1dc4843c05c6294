/* SPDX-License-Identifier: MIT */
/* The processes of a capture. Initialise the table with zeros. */
#ifndef MODEL_PROCESS_H
#define MODEL_PROCESS_H

#include "base/event.h"
#include "base/grouping.h"
#include "base/hash.h"
#include "base/phrase.h"
#include "model/lineage.h"

/* Processes past this limit count as unknown. */
#define PROCESSES_MAX 32768

struct process {
	uint64_t key; /* the pid, for the first process with that pid */
	uint64_t pid;
	unsigned int index; /* from 0, in order of appearance */
	bool is_thread; /* the capture gave only a thread id */
	bool is_named;
	char name[COMM_SIZE];
	const struct relative *relative; /* or NULL */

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
	bool has_own_names; /* set this if an event of any thread has its process's name */
	struct lineage lineage;
};

/* NULL if the event names none. A pid that comes with a new name and context is a new process. */
struct process *processes_get(struct processes *processes, const struct event *event);
/* Takes a "process" event. */
void processes_add_lineage(struct processes *processes, const struct event *event);
/* The process that has @pid now. Only one that is new takes @name. NULL if there are too many. */
struct process *processes_get_by_pid(struct processes *processes, uint32_t pid, const char *name);
void processes_free(struct processes *processes);

/* As process_choice_match(), for @process and its ancestors. */
uint64_t process_match(const struct process *process, const struct process_choice *choice);
/* NULL if it is unknown. */
const struct cgroup *process_cgroup(const struct process *process);
/* The name of its row when rows are for names or cgroups, and a key for that row. */
const char *process_group_name(const struct process *process, enum grouping by);
uint64_t process_group_key(const struct process *process, enum grouping by);

/* As "game (pid 7)". @process may be NULL. Only the second is safe to print. */
struct phrase process_label(const struct process *process);
struct phrase phrase_process(const struct process *process);

#endif
