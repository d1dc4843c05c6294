/* SPDX-License-Identifier: MIT */
/* Adds to a recording's details what only this machine knows of a process: its ancestors and its cgroup. */
#ifndef RECORDING_FEED_LINEAGE_H
#define RECORDING_FEED_LINEAGE_H

#include "recording/writer.h"

#define LINEAGE_CACHE_SIZE 4096

/* Set the first two members, and zero the others. */
struct lineage_feed {
	struct recording *recording;
	bool has_kernel_pids;

	/* Hashes of what has been added, so that it is seldom added twice. */
	uint64_t told_tasks[LINEAGE_CACHE_SIZE];
	uint64_t told_cgroups[LINEAGE_CACHE_SIZE];
	uint32_t told_threads[LINEAGE_CACHE_SIZE];
};

/* @name is NULL if the process's own event has it. */
void lineage_feed_process(struct lineage_feed *feed, uint32_t pid, uint32_t parent,
			  uint64_t cgroup_id, const char *name);
void lineage_feed_thread(struct lineage_feed *feed, uint32_t tid);
/* For when the recording has forgotten its details. */
void lineage_feed_forget(struct lineage_feed *feed);

#endif
