/* SPDX-License-Identifier: MIT */
/* What one process holds over time, or all those of one name or cgroup, or everyone. */
#ifndef ANALYSIS_MEMORY_ACCOUNT_H
#define ANALYSIS_MEMORY_ACCOUNT_H

#include "analysis/memory/curve.h"
#include "model/process.h"

struct level {
	uint64_t bytes;
	uint64_t start_bytes;
	uint64_t peak_bytes;

	/* Once the ledger is finished. */
	uint64_t shared_bytes;
	uint64_t growth_bytes;
};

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

	struct curve curve; /* of its life, which lasts for as long as it holds anything */
	struct trend trend;
	/* A run of releases may be its exit, and then it is judged by what it had before. */
	uint64_t fall_ns; /* 0 if there is no such run */
	uint64_t fall_bytes;
	struct hold *released;

	uint64_t drawn_ns; /* up to here, its curve has been given to the observer */
	UT_hash_handle hh;
};

/* @is_at_start says that the report's range has yet to begin. */
void level_set(struct level *level, uint64_t bytes, bool is_at_start);

/* The account owns each hold that it is given. */
void account_take(struct account *account, struct hold *hold, uint64_t time_ns, bool is_at_start);
void account_release(struct account *account, struct hold *hold, uint64_t time_ns,
		     bool is_at_start);

/* Sets the trend. Afterwards, @holds and @released together are what it held at the trend's end. */
void account_finish(struct account *account, uint64_t end_ns);
void account_free(struct account *account);

#endif
