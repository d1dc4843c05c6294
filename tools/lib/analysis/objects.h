/* SPDX-License-Identifier: MIT */
/* Buffer objects: how many, how large, how long-lived and how restless. Zeroed, it is empty. */
#ifndef ANALYSIS_OBJECTS_H
#define ANALYSIS_OBJECTS_H

#include "analysis/histogram.h"
#include "analysis/process.h"

/* Later ones are counted, but not followed. */
#define LIVE_OBJECTS_MAX (1u << 20)

struct object_totals {
	uint64_t created;
	uint64_t created_bytes;
	uint64_t live;
	uint64_t live_bytes;
	uint64_t peak_bytes;
};

struct creator {
	const struct process *process; /* NULL if unknown */
	struct object_totals totals;
};

struct objects {
	struct object_totals totals;
	struct histogram lifetime;
	uint64_t counts[EVENT_ID_LIMIT]; /* of each kind of event */
	uint64_t rebinds; /* of an object that had been unbound */
	uint64_t most_binds; /* of any one object */
	uint64_t most_domain_changes;
	uint64_t unfollowed;

	/* By process index, plus one. Some are unused. */
	struct creator *creators;
	size_t creator_count;
	struct object *table;
};

/*
 * An event that is not @selected is not counted, and its new object not followed.
 * With @only_created, events about objects that were not created in sight are not either.
 */
void objects_add(struct objects *objects, const struct event *event, const struct process *process,
		 bool selected, bool only_created);
void objects_free(struct objects *objects);

#endif
