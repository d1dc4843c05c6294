/* SPDX-License-Identifier: MIT */
/* The report's section on memory: who held how much, leaks, pressure, and the largest buffers. */
#ifndef ANALYSIS_MEMORY_SECTION_H
#define ANALYSIS_MEMORY_SECTION_H

#include "analysis/memory/leaks.h"
#include "analysis/memory/pressure.h"

extern const struct column memory_columns[], held_buffer_columns[];

/* @may_miss_ends says that buffers may have been freed unseen. */
void memory_describe(struct ledger *ledger, struct pressure *pressure, bool may_miss_ends,
		     struct figure *report);

#endif
