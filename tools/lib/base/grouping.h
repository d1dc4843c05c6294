/* SPDX-License-Identifier: MIT */
/* What a row of a table stands for, as --by chooses it. */
#ifndef BASE_GROUPING_H
#define BASE_GROUPING_H

#include <stdbool.h>

enum grouping {
	GROUP_BY_PROCESS,
	GROUP_BY_THREAD,
	GROUP_BY_NAME,
	GROUP_BY_CGROUP,
	GROUP_BY_BUFFER,
	GROUPINGS
};

extern const char *const grouping_names[GROUPINGS];

/* Takes the name of any grouping but @excluded. */
int grouping_parse(const char *name, enum grouping excluded, enum grouping *grouping);

/* Whether one row may stand for several processes. */
static inline bool grouping_merges(enum grouping grouping)
{
	return grouping == GROUP_BY_NAME || grouping == GROUP_BY_CGROUP;
}

#endif
