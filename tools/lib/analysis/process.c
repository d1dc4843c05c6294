// SPDX-License-Identifier: MIT
#include "analysis/process.h"

#include "base/util.h"

struct process *processes_get(struct processes *processes, const struct event *event)
{
	uint64_t pid = event_get(event, FIELD(PID)), tid = event_get(event, FIELD(TID));
	struct process *process;

	if (!pid && !tid)
		return NULL;

	process = hash_find(processes->table, pid ?: tid);
	if (!process) {
		if (HASH_COUNT(processes->table) == PROCESSES_MAX) {
			processes->overflowed = true;
			return NULL;
		}
		process = xalloc(sizeof(*process));
		process->key = pid ?: tid;
		process->index = HASH_COUNT(processes->table);
		process->is_thread = !pid;
		hash_add(processes->table, process);
	}

	/* Other tracers give a thread's name, and the main thread's is the process's. */
	if (event->comm && (!process->is_named || !tid || tid == process->key)) {
		comm_copy(process->name, event->comm);
		process->is_named = true;
	}
	return process;
}

void processes_free(struct processes *processes)
{
	hash_free(processes->table, free);
}
