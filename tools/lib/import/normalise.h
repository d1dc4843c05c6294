/* SPDX-License-Identifier: MIT */
/* Turns what is peculiar to old kernels' tracepoints into ordinary events. */
#ifndef IMPORT_NORMALISE_H
#define IMPORT_NORMALISE_H

#include "base/event.h"

/* Initialise it with zeros. */
struct normaliser {
	struct engine_history *engines;
	uint64_t completions;
};

/* Changes @event in place. Events must come in time order. */
void normalise(struct normaliser *normaliser, struct event *event);
void normaliser_free(struct normaliser *normaliser);

#endif
