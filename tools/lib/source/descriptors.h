/* SPDX-License-Identifier: MIT */
/* Finds every open DRM descriptor, again and again, cheaply. Zeroed, it knows none. */
#ifndef SOURCE_DESCRIPTORS_H
#define SOURCE_DESCRIPTORS_H

#include "source/fdinfo.h"

struct holder {
	uint32_t pid;
	char name[COMM_SIZE];
	char cgroup[sizeof(((struct client_sample *)NULL)->cgroup)];
};

struct descriptors {
	struct scanned *processes;
	unsigned int round;
	bool some_hidden; /* their descriptors are not ours to see */
};

void descriptors_scan(struct descriptors *descriptors,
		      void (*visit)(void *context, const struct holder *holder,
				    const struct fdinfo *fdinfo),
		      void *context);
void descriptors_free(struct descriptors *descriptors);

#endif
