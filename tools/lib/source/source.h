/* SPDX-License-Identifier: MIT */
/* Kernel events from a capture or a device. */
#ifndef SOURCE_SOURCE_H
#define SOURCE_SOURCE_H

#include "base/event.h"
#include "source/input.h"

struct source {
	/* Returns 1 and fills @event, 0 at the end, or an error. */
	int (*next)(struct source *source, struct event *event);
	void (*close)(struct source *source);

	bool simulated; /* the events come from the simulated GPU */
};

/* @input must outlive the source. */
int stream_open(struct input *input, struct source **source);

#endif
