/* SPDX-License-Identifier: MIT */
/* What a capture says of who started each process, and of its cgroup. Initialise it with zeros. */
#ifndef MODEL_LINEAGE_H
#define MODEL_LINEAGE_H

#include "base/event.h"
#include "base/hash.h"
#include "base/process_choice.h"
#include "device/cgroup.h"

struct cgroup {
	uint64_t key; /* its id */
	struct cgroup_label label; /* a capture that has only the id gives it a name, and no path */
	UT_hash_handle hh;
};

/* A process, which need not have used the GPU, or a thread. */
struct relative {
	uint64_t key; /* its pid or tid */
	char name[COMM_SIZE];
	const struct relative *parent; /* this and the next may be NULL */
	struct cgroup *cgroup;
	struct relative *earlier; /* that had the same pid */
	UT_hash_handle hh;
};

struct lineage {
	struct relative *relatives;
	size_t relative_count; /* the earlier ones too */
	struct cgroup *cgroups;
};

/* Takes a "process" event. */
void lineage_add_event(struct lineage *lineage, const struct event *event);
/* Returns false if a recording's detail is about something else. */
bool lineage_add_detail(struct lineage *lineage, const char *key, const char *value);
void lineage_free(struct lineage *lineage);

/* As process_choice_match(), for all the ancestors of @relative, which may be NULL. */
uint64_t lineage_match(const struct relative *relative, const struct process_choice *choice);

#endif
