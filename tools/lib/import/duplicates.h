/* SPDX-License-Identifier: MIT */
/* Finds the copies of an event that several of ftrace's buffers hold. Zeroed, it has seen none. */
#ifndef IMPORT_DUPLICATES_H
#define IMPORT_DUPLICATES_H

#include "base/event.h"

#define DUPLICATES_WINDOW 64

struct duplicates {
	uint64_t buffers; /* a bit for each that has been seen */
	unsigned int count;
	struct original {
		uint64_t key;
		uint64_t time_ns;
		uint64_t buffers; /* that have had it */
	} recent[DUPLICATES_WINDOW];
};

/* @buffer is below 64. Events come in time order. */
bool duplicates_is_copy(struct duplicates *duplicates, const struct event *event,
			unsigned int buffer);

#endif
