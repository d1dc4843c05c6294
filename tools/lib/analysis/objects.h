/* SPDX-License-Identifier: MIT */
/* The report's section on buffer objects: their number, size, lifetime and rebinding. */
#ifndef ANALYSIS_OBJECTS_H
#define ANALYSIS_OBJECTS_H

#include "analysis/figure.h"
#include "analysis/scope.h"

#define OBJECT_EVENTS                                                                          \
	(EVENT_BIT(OBJECT_CREATE) | EVENT_BIT(OBJECT_BIND) | EVENT_BIT(OBJECT_CHANGE_DOMAIN) | \
	 EVENT_BIT(OBJECT_GET_FENCE) | EVENT_BIT(OBJECT_UNBIND) | EVENT_BIT(OBJECT_DESTROY) |  \
	 EVENT_BIT(EVICT) | EVENT_BIT(SHRINK) | EVENT_BIT(FAULT) | EVENT_BIT(OBJECT_MOVE))

/* Objects past this limit are counted, but not followed. */
#define LIVE_OBJECTS_MAX (1u << 20)

struct object_totals {
	uint64_t created;
	uint64_t created_bytes;
	uint64_t live;
	uint64_t live_bytes;
	uint64_t peak_bytes;
	uint64_t doubtful; /* of the live, those whose end may have been missed */
	bool peak_is_doubtful;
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
	bool has_nameless; /* the capture does not say which object some event is about */
	uint64_t gaps; /* for the caller to count: where ends may have been missed */

	/* By process index, plus one. Some are unused. */
	struct creator *creators;
	size_t creator_count;
	struct object *table;
};

extern const struct column object_columns[];

void objects_add(struct objects *objects, const struct scope *scope, const struct event *event,
		 const struct process *process);
void objects_describe(struct objects *objects, const struct scope *scope, struct figure *report);
void objects_free(struct objects *objects);

#endif
