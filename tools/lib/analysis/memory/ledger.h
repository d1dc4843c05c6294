/* SPDX-License-Identifier: MIT */
/*
 * Who holds each buffer during a capture. Events say exactly when a buffer is made and freed, and a
 * recording's inventories say who holds it in between.
 */
#ifndef ANALYSIS_MEMORY_LEDGER_H
#define ANALYSIS_MEMORY_LEDGER_H

#include "analysis/memory/account.h"
#include "analysis/scope.h"
#include "base/source.h"

#define LEDGER_BUFFERS_MAX (1u << 20)

struct held_buffer {
	uint64_t key;
	uint64_t size;
	uint64_t created_ns; /* this and the next are 0 if unknown */
	uint64_t used_ns;
	uint64_t seen_ns; /* when it entered the ledger */
	uint64_t listed_until_ns; /* the end of the last inventory that told of it */
	uint64_t gaps; /* the ledger's, when it entered */
	const struct process *creator; /* or NULL */
	struct hold *holds; /* of the processes that pass the filter */
	uint32_t holder_count; /* of all */
	bool is_counted; /* in the total */
	struct eviction
		*eviction; /* the row that it was last counted in, until it is brought back */
	UT_hash_handle hh;
};

/* Set the first two members, and zero the others. */
struct ledger {
	const struct scope *scope;
	struct processes *processes;
	/* Optional: @process held @bytes from @begin_ns to @end_ns. */
	void (*draw)(void *context, const struct process *process, uint64_t begin_ns,
		     uint64_t end_ns, uint64_t bytes);
	void *context;

	struct held_buffer *buffers;
	struct account *accounts;
	struct group_account *groups; /* by cgroup if the report is, and otherwise by name */
	struct level total;
	uint64_t inventories;
	uint64_t incomplete_inventories;
	uint64_t unfollowed;
	uint64_t gaps; /* places where events may have been missed */

	uint64_t now_ns;
	bool is_at_start;
	/* A recording gives an inventory some time before the events that it follows. */
	struct queued_holding *queue;
	size_t queue_length;
};

void ledger_add_holding(struct ledger *ledger, const struct holding *holding);
/* Takes in the inventories up to @time_ns. Call it before looking at a buffer. */
void ledger_advance(struct ledger *ledger, uint64_t time_ns);
/* Takes any event about an object. @process may be NULL. */
void ledger_add_event(struct ledger *ledger, const struct event *event,
		      const struct process *process);
void ledger_finish(struct ledger *ledger);
void ledger_free(struct ledger *ledger);

#endif
