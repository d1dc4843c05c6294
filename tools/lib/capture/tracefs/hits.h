/* SPDX-License-Identifier: MIT */
/* Makes the module's events from the hits of kprobe events, which must come in time order. */
#ifndef CAPTURE_TRACEFS_HITS_H
#define CAPTURE_TRACEFS_HITS_H

#include "capture/tracefs/probes.h"

/* Set the first four members, and zero the rest. */
struct hits {
	unsigned int card;
	/* An event with a tid is that thread's. One with a ctx and no engine is on that context's. */
	void (*emit)(void *context, struct event *event);
	bool (*is_our_context)(void *context, uint32_t ctx);
	void *context;

	struct traced_thread *threads;
	struct signalling *signalling; /* by CPU */
	size_t cpu_count;
	struct container *containers;
};

void hits_add(struct hits *hits, const struct hit *hit);
/* For when hits have been lost, and at the end. */
void hits_forget(struct hits *hits);

#endif
