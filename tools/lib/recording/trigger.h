/* SPDX-License-Identifier: MIT */
/* Decides when the flight recorder saves. Set the limits (0 for none), and zero the other members. */
#ifndef RECORDING_TRIGGER_H
#define RECORDING_TRIGGER_H

#include "base/event.h"
#include "base/util.h"

#define TRIGGER_SUBMITS 1024

/* A further reason to fire, which needs more than the events themselves. */
struct trigger_watcher {
	void (*see)(struct trigger_watcher *watcher, const struct event *event);
	void (*check)(struct trigger_watcher *watcher, uint64_t now_ns);
	void (*free)(struct trigger_watcher *watcher);
	uint64_t delay_ns; /* how long after the last event it may still fire */
};

struct trigger {
	uint64_t wait_limit_ns;
	uint64_t request_limit_ns;
	char reason[128]; /* "" until it has fired; empty it to arm the trigger again */
	struct trigger_watcher *watcher; /* or NULL */

	uint64_t since_ns; /* the first record's time; NO_TIME once a begin may have been lost */
	uint64_t seen_ns;
	uint64_t checked_ns;
	struct watched *waits; /* @waits and @requests are in order, oldest first */
	struct watched *requests;
	struct watched *overdue_waits;
	struct trigger_submit {
		uint64_t request;
		uint64_t time_ns;
	} submits[TRIGGER_SUBMITS]; /* the latest, by a hash of the request */
};

/* The first reason stands. */
PRINTF(2, 3) void trigger_fire(struct trigger *trigger, const char *format, ...);
void trigger_see(struct trigger *trigger, const struct event *event);
/* Fires if a wait or request is over its limit at @now_ns, since a hung one may never end. */
void trigger_check(struct trigger *trigger, uint64_t now_ns);
/* When trigger_check() could next fire if no event comes, or NO_TIME. */
uint64_t trigger_due_ns(const struct trigger *trigger);
void trigger_free(struct trigger *trigger);

#endif
