/* SPDX-License-Identifier: MIT */
/* Creates, reads and removes a private tracefs instance. */
#ifndef CAPTURE_TRACEFS_INSTANCE_H
#define CAPTURE_TRACEFS_INSTANCE_H

#include <tracefs.h>

#include "capture/tracefs/kprobes.h"

struct instance {
	struct tracefs_instance *tracefs;
	int hold; /* an open file of it, which marks it as in use */
	struct tep_handle *tep;
	struct kprobes kprobes;
	uint64_t events; /* a bit for each enabled event id */
	uint64_t start_ns;
	uint64_t lost;
};

/* Enables those of @events that the kernel has. Call instance_close() afterwards, even on failure. */
int instance_open(struct instance *instance, const struct driver *driver, uint64_t events);
void instance_stop(const struct instance *instance);
void instance_close(struct instance *instance);

/* What one record of the buffer holds. */
struct traced {
	bool is_hit;
	union {
		uint64_t time_ns; /* which both begin with */
		struct event event;
		struct hit hit;
	};
};

/* Calls @visit for each buffered record, in approximate time order. */
void instance_read(struct instance *instance,
		   void (*visit)(void *context, const struct traced *traced), void *context);

/* How many events have been lost since the last call. */
uint64_t instance_losses(struct instance *instance);

/* Returns thread @tid's pid and stores the process name, as best it can. The thread may be gone. */
uint32_t instance_find_process(uint32_t tid, char name[COMM_SIZE]);

#endif
