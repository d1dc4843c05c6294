/* SPDX-License-Identifier: MIT */
/* Detects an event that was written to several ftrace buffers. Initialise the struct with zeros. */
#ifndef IMPORT_DUPLICATES_H
#define IMPORT_DUPLICATES_H

#include "base/event.h"

#define DUPLICATES_WINDOW 64

struct duplicates {
	uint64_t buffers; /* a bit for each buffer seen so far */
	unsigned int count;
	struct original {
		uint64_t key;
		uint64_t time_ns;
		uint64_t buffers; /* a bit for each buffer that had this event */
	} recent[DUPLICATES_WINDOW];
};

/* @buffer must be below 64. Pass events in time order. */
bool duplicates_is_copy(struct duplicates *duplicates, const struct event *event,
			unsigned int buffer);

#endif
