/* SPDX-License-Identifier: MIT */
/* Finds every open DRM descriptor, again and again, cheaply. Zeroed, it knows none. */
#ifndef MONITOR_DESCRIPTORS_H
#define MONITOR_DESCRIPTORS_H

#include "monitor/fdinfo.h"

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

struct descriptor_visitor {
	/* @minor is the N of cardN or renderDN. A descriptor that is refused is not read. */
	bool (*may_read)(void *context, const struct holder *holder, unsigned int minor);
	void (*visit)(void *context, const struct holder *holder, const struct fdinfo *fdinfo);
	void *context;
};

void descriptors_scan(struct descriptors *descriptors, const struct descriptor_visitor *visitor);

/* Of two processes that hold one client, whether the first is likelier to be its user. */
bool holder_is_likelier(const struct holder *holder, const struct holder *other);
void descriptors_free(struct descriptors *descriptors);

#endif
