/* SPDX-License-Identifier: MIT */
/* What an inventory comes to: totals by region, and by process, name or cgroup, or the largest buffers. */
#ifndef ANALYSIS_MEMORY_HOLDINGS_H
#define ANALYSIS_MEMORY_HOLDINGS_H

#include "analysis/figure.h"
#include "base/grouping.h"
#include "memory/inventory.h"

extern const struct column holding_columns[], region_columns[];

/* Adds the total, "regions" and "processes" to @figures. */
void holdings_describe(const struct inventory *inventory, enum grouping by, struct figure *figures);

#endif
