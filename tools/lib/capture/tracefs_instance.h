/* SPDX-License-Identifier: MIT */
/* A tracefs instance of our own. */
#ifndef CAPTURE_TRACEFS_INSTANCE_H
#define CAPTURE_TRACEFS_INSTANCE_H

#include <tracefs.h>

#include "base/event.h"

struct instance {
	struct tracefs_instance *tracefs;
	struct tep_handle *tep;
	uint64_t events; /* the ids that are on */
	uint64_t start_ns;
	uint64_t lost;
};

/* Switches on what the kernel has of @events. Whether or not it succeeds, instance_close() must follow. */
int instance_open(struct instance *instance, uint64_t events);
void instance_stop(const struct instance *instance);
void instance_close(struct instance *instance);

/* Calls @visit with each event that has come, in nearly time order. */
void instance_read(struct instance *instance, void (*visit)(void *context, struct event *event),
		   void *context);

/* How many events have been lost since the last call. */
uint64_t instance_losses(struct instance *instance);

/* A thread's process and that one's name, as far as they can be found. It may have ended. */
uint32_t instance_find_process(uint32_t tid, char name[COMM_SIZE]);

#endif
