// SPDX-License-Identifier: MIT
#include "base/grouping.h"

#include <errno.h>
#include <string.h>

#include "base/error.h"
#include "base/text.h"

const char *const grouping_names[] = { "process", "thread", "name", "cgroup", "buffer" };

int grouping_parse(const char *name, enum grouping excluded, enum grouping *grouping)
{
	char names[64] = "";

	for (enum grouping by = 0; by < GROUPINGS; by++) {
		if (by == excluded)
			continue;
		if (!strcmp(name, grouping_names[by])) {
			*grouping = by;
			return 0;
		}
		TEXT_APPEND(names, "%s%s", *names ? ", " : "", grouping_names[by]);
	}
	return fail(EINVAL, "--by does not take '%s'\nIt takes: %s", name, names);
}
