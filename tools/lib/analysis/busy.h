/* SPDX-License-Identifier: MIT */
/* The length of a union of intervals that come roughly in order of their ends. Initialise it with zeros. */
#ifndef ANALYSIS_BUSY_H
#define ANALYSIS_BUSY_H

#include <stddef.h>
#include <stdint.h>

struct busy {
	uint64_t total_ns;
	struct busy_span *spans;
	size_t count;
	size_t capacity;
};

void busy_add(struct busy *busy, uint64_t start_ns, uint64_t end_ns);
void busy_free(struct busy *busy);

#endif
