/* SPDX-License-Identifier: MIT */
/* Decides when the flight recorder saves. Set the limits (0 for none), and zero the other members. */
#ifndef RECORDING_TRIGGER_H
#define RECORDING_TRIGGER_H

#include "base/event.h"

#define TRIGGER_SUBMITS 1024

/* A further reason to fire, which needs more than the events themselves. It sets the trigger's reason. */
struct trigger_watcher {
	void (*see)(struct trigger_watcher *watcher, const struct event *event);
	void (*check)(struct trigger_watcher *watcher, uint64_t now_ns);
	void (*free)(struct trigger_watcher *watcher);
};

struct trigger {
	uint64_t wait_limit_ns;
	uint64_t request_limit_ns;
	char reason[128]; /* "" until it has fired */
	struct trigger_watcher *watcher; /* or NULL */

	uint64_t since_ns; /* the first record's time; NO_TIME once a begin may have been lost */
	struct watched *waits; /* @waits and @requests are in order, oldest first */
	struct watched *requests;
	struct trigger_submit {
		uint64_t request;
		uint64_t time_ns;
	} submits[TRIGGER_SUBMITS]; /* the latest, by a hash of the request */
};

void trigger_see(struct trigger *trigger, const struct event *event);
/* Fires if a wait or request is over its limit at @now_ns, since a hung one may never end. */
void trigger_check(struct trigger *trigger, uint64_t now_ns);
void trigger_free(struct trigger *trigger);

#endif
