/* SPDX-License-Identifier: MIT */
/* Sets what we make of a trial's recording against what the trial knows. */
#ifndef CHECK_COMPARISONS_H
#define CHECK_COMPARISONS_H

#include "analysis/figure.h"
#include "check/trial.h"

#define COMPARISONS_MAX 16

struct comparison {
	const char *what;
	enum unit unit;
	double ours; /* this or @theirs may be NaN */
	double theirs;
	const char *source; /* of @theirs */
	double tolerance; /* as a part of @theirs */
	enum {
		WITHIN,
		AT_LEAST,
		AT_MOST
	} bound;
	const char *excuse; /* why it cannot be made on this machine, or NULL */
};

struct comparisons {
	struct comparison rows[COMPARISONS_MAX];
	size_t count;
	uint64_t lost_events;
	bool is_from_module;
	bool has_no_counters; /* up to Haswell, busy time can only be inferred */

	/* Optional. It is given each event of the trial's own process and contexts, and each loss. */
	void (*on_own_event)(void *context, const struct event *event);
	void *context;
};

/* Set the last two members, and zero the others. */
int comparisons_make(struct comparisons *comparisons, const struct trial *trial,
		     const char *recording);
/* An unknown figure of ours agrees with nothing. */
bool comparison_agrees(const struct comparison *comparison);

#endif
