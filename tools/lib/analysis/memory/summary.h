/* SPDX-License-Identifier: MIT */
/* Takes an inventory of some GPUs, in the best way that there is, and gives its figures. */
#ifndef ANALYSIS_MEMORY_SUMMARY_H
#define ANALYSIS_MEMORY_SUMMARY_H

#include "analysis/memory/holdings.h"

#define BUFFERS_LISTED 1000

extern const struct column buffer_columns[];

/* Fails only if @by is for buffers and the module cannot be used. Free the result with figure_free(). */
int memory_summary_take(const struct gpu *gpus, size_t count, enum grouping by, bool without_module,
			struct figure **figures);

/* @why_no_module is NULL for an inventory from the module. */
struct figure *memory_summary_describe(const struct inventory *inventory, enum grouping by,
				       const char *why_no_module);

#endif
