// SPDX-License-Identifier: MIT
#include "analysis/counters.h"

#include <math.h>
#include <stdio.h>

#include "base/util.h"

const struct counter_row *counters_add(struct counter_row **table,
				       const struct counter_point *point, uint64_t weight_ns)
{
	uint64_t key = hash_text(point->name) +
		       (point->pid ? point->pid + 2 * hash_text(point->comm ?: "") : 0);
	struct counter_row *row = hash_find(*table, key);

	if (!row && HASH_COUNT(*table) == COUNTER_ROWS_MAX)
		return NULL;
	if (!row) {
		row = xalloc(sizeof(*row));
		*row = (struct counter_row){ key, HASH_COUNT(*table), point->pid,
					     .min = point->value, .max = point->value };
		snprintf(row->name, sizeof(row->name), "%s", point->name);
		snprintf(row->comm, sizeof(row->comm), "%s", point->comm ?: "");
		hash_add(*table, row);
	}

	row->min = fmin(row->min, point->value);
	row->max = fmax(row->max, point->value);
	row->sum += point->value * (double)weight_ns;
	row->periods_ns += (double)weight_ns;
	return row;
}
