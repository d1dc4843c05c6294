/* SPDX-License-Identifier: MIT */
/* What makes the flight recorder save. It starts zeroed but for its limits, of which 0 is none. */
#ifndef RECORDING_TRIGGER_H
#define RECORDING_TRIGGER_H

#include "base/event.h"

struct trigger {
	uint64_t wait_limit_ns;
	uint64_t request_limit_ns;
	char reason[128]; /* "" until it has fired */

	uint64_t since_ns; /* the first record's time; NO_TIME once a begin may have been lost */
	struct watched *waits; /* the oldest first, as is the next */
	struct watched *requests;
};

void trigger_see(struct trigger *trigger, const struct event *event);
/* Fires for what has not ended by @now_ns, since a hung request may never. */
void trigger_check(struct trigger *trigger, uint64_t now_ns);
void trigger_free(struct trigger *trigger);

#endif
