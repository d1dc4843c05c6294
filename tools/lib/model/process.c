// SPDX-License-Identifier: MIT
#include "model/process.h"

#include <inttypes.h>
#include <stdio.h>

#include "base/text.h"
#include "base/util.h"

static struct process *get(struct processes *processes, uint64_t key, uint64_t pid, bool is_thread)
{
	struct process *process = hash_find(processes->table, key);

	if (process)
		return process;
	if (HASH_COUNT(processes->table) == PROCESSES_MAX) {
		processes->overflowed = true;
		return NULL;
	}
	process = xalloc(sizeof(*process));
	*process = (struct process){ key,
				     pid,
				     HASH_COUNT(processes->table),
				     is_thread,
				     .relative = hash_find(processes->lineage.relatives, pid),
				     .current = process };
	hash_add(processes->table, process);
	return process;
}

/* A process that only renames itself goes on with its context. */
static bool is_another(const struct process *process, const struct event *event)
{
	return process->is_named && !process->has_threads_name &&
	       strncmp(process->name, event->comm, COMM_SIZE - 1) != 0 &&
	       !(event_has(event, FIELD(CTX)) && event->value[FIELD(CTX)] == process->last_ctx);
}

struct process *processes_get(struct processes *processes, const struct event *event)
{
	uint64_t tid = event_get(event, FIELD(TID)), pid = event_get(event, FIELD(PID)) ?: tid;
	bool is_thread = !event_get(event, FIELD(PID));
	struct process *first = pid ? get(processes, pid, pid, is_thread) : NULL, *process;
	/* Other tracers give a thread's name, and the main thread's is the process's. */
	bool has_own_name = event->comm && (!tid || tid == pid || processes->has_own_names);

	if (!first)
		return NULL;
	process = first->current;
	if (has_own_name && is_another(process, event)) {
		process = strncmp(first->name, event->comm, COMM_SIZE - 1) != 0 ?
				  get(processes, (hash_text(event->comm) + pid) | 1ull << 63, pid,
				      is_thread) :
				  first;
		if (!process)
			return NULL;
		first->current = process;
	}

	if (has_own_name || (event->comm && !process->is_named)) {
		comm_copy(process->name, event->comm);
		process->is_named = true;
		process->has_threads_name = !has_own_name;
	}
	process->last_ctx = event_get(event, FIELD(CTX)) ?: process->last_ctx;
	return process;
}

void processes_add_lineage(struct processes *processes, const struct event *event)
{
	struct process *first = hash_find(processes->table, event_get(event, FIELD(PID)));

	lineage_add_event(&processes->lineage, event);
	if (first && !first->current->relative)
		first->current->relative = hash_find(processes->lineage.relatives, first->pid);
}

struct process *processes_get_by_pid(struct processes *processes, uint32_t pid, const char *name)
{
	struct event event = { .comm = *name && !hash_find(processes->table, pid) ? name : NULL };

	event_set(&event, FIELD(PID), pid);
	return processes_get(processes, &event);
}

void processes_free(struct processes *processes)
{
	hash_free(processes->table, free);
	lineage_free(&processes->lineage);
}

uint64_t process_match(const struct process *process, const struct process_choice *choice)
{
	return process_choice_match(choice, process->pid, process->name) |
	       lineage_match(process->relative, choice);
}

const struct cgroup *process_cgroup(const struct process *process)
{
	return process && process->relative ? process->relative->cgroup : NULL;
}

const char *process_group_name(const struct process *process, enum grouping by)
{
	if (by == GROUP_BY_CGROUP) {
		const struct cgroup *cgroup = process_cgroup(process);

		return cgroup ? cgroup->label.name : "";
	}
	return text_after(process->name, "kworker/") ? "kworker" : process->name;
}

/* A unit that is started again has a new id, and the same path. */
uint64_t process_group_key(const struct process *process, enum grouping by)
{
	const struct cgroup *cgroup = by == GROUP_BY_CGROUP ? process_cgroup(process) : NULL;

	return hash_text(cgroup && *cgroup->label.path ? cgroup->label.path :
							 process_group_name(process, by));
}

struct phrase process_label(const struct process *process)
{
	struct phrase label = { "driver or unknown" };

	if (process)
		snprintf(label.text, sizeof(label.text), "%s%s(%s %" PRIu64 ")", process->name,
			 *process->name ? " " : "", process->is_thread ? "tid" : "pid",
			 process->pid);
	return label;
}

struct phrase phrase_process(const struct process *process)
{
	return phrase_text(process_label(process).text);
}
