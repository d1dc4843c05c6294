/* SPDX-License-Identifier: MIT */
/* The processes of a finished ledger whose memory grew steadily, and what piled up in each. */
#ifndef ANALYSIS_MEMORY_LEAKS_H
#define ANALYSIS_MEMORY_LEAKS_H

#include "analysis/figure.h"
#include "analysis/memory/ledger.h"

extern const struct column leak_columns[];

/* Adds a row for each to @list, the fastest first. */
void leaks_describe(struct ledger *ledger, enum basis basis, struct figure *list);

#endif
