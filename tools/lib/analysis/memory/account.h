/* SPDX-License-Identifier: MIT */
/* The buffers that one process holds. */
#ifndef ANALYSIS_MEMORY_ACCOUNT_H
#define ANALYSIS_MEMORY_ACCOUNT_H

#include "analysis/memory/level.h"
#include "model/process.h"

/* All the processes of one name or cgroup. */
struct group_account {
	uint64_t key;
	const struct process *process; /* the first */
	uint64_t members;
	struct level level;
	UT_hash_handle hh;
};

/* One process's hold on one buffer. */
struct hold {
	struct account *account;
	uint64_t size;
	uint64_t since_ns;
	bool was_used_again; /* by the GPU, well after it was made */
	struct hold *next_of_buffer;
	struct hold *prev, *next;
};

struct account {
	uint64_t key; /* the process's index */
	const struct process *process;
	struct group_account *group;
	struct level level;
	struct hold *holds;
	struct hold *released; /* in the level's fall */
	uint64_t drawn_ns; /* up to here, its curve has been given to the observer */
	UT_hash_handle hh;
};

/* The account owns each hold that it is given. The last two arguments are as for level_set(). */
void account_take(struct account *account, struct hold *hold, uint64_t time_ns, bool is_at_start);
void account_release(struct account *account, struct hold *hold, uint64_t time_ns,
		     bool is_at_start);

/* Afterwards, @holds and @released together are what it held at the end of its level's trend. */
void account_finish(struct account *account, uint64_t end_ns);
void account_free(struct account *account);

#endif
