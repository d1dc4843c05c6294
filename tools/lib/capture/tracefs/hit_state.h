/* SPDX-License-Identifier: MIT */
/* What is remembered from one hit to the next, in turning them into events. */
#ifndef CAPTURE_TRACEFS_HIT_STATE_H
#define CAPTURE_TRACEFS_HIT_STATE_H

#include "base/hash.h"
#include "capture/tracefs/probes.h"

#define UNTOLD_MAX 4
#define PLANES_MAX 32
#define NEEDS_MAX  32

/* Set the first four members, and zero the rest. */
struct hits {
	unsigned int card;
	/* An event with a tid is that thread's. One with a ctx and no engine is on that context's. */
	void (*emit)(void *context, struct event *event);
	bool (*is_our_context)(void *context, uint32_t ctx);
	void *context;

	struct traced_thread *threads;
	struct signalling *signalling; /* by CPU */
	size_t cpu_count;
	struct container *containers;
	uint32_t last_banned; /* a ctx */
	struct hit planes[PLANES_MAX]; /* prepared for a commit that may yet be refused */
	unsigned int vblank_cpu; /* from 1: the one that is handling a vblank of this card */
};

/* A fence is its ctx above its seqno. 0 is none. */
struct traced_thread {
	uint64_t key; /* the tid */

	/* The request that it is building, and the last request that this was found to need. */
	uint64_t building;
	uint32_t building_engine;
	uint64_t needed;

	/* On xe: the job that it is building, what that needs so far, and the job that it waits for. */
	uint64_t job;
	uint64_t *needs; /* NEEDS_MAX of them, or NULL */
	unsigned int need_count;
	uint64_t awaited;

	enum {
		OUTSIDE,
		WOKEN,
		IN_IOCTL,
		IN_IOCTL_SLEPT
	} state;
	uint64_t slept_ns; /* or 0 */
	uint64_t begun_for;
	uint64_t woken_by; /* since it last went to sleep */
	enum i915_trace_via via;
	uint64_t untold[UNTOLD_MAX];
	unsigned int untold_count;
	UT_hash_handle hh;
};

static inline uint64_t fence_of(const struct hit *hit)
{
	return hit->values[VALUE_CTX] << 32 | hit->values[VALUE_SEQNO];
}

static inline uint64_t other_fence_of(const struct hit *hit)
{
	return hit->values[VALUE_OTHER_CTX] << 32 | hit->values[VALUE_OTHER_SEQNO];
}

static inline struct event fence_event(const struct hits *hits, const struct hit *hit, uint32_t id,
				       uint64_t fence)
{
	struct event event = { hit->time_ns, id, .device = hits->card };

	if (fence) {
		event_set(&event, FIELD(CTX), fence >> 32);
		event_set(&event, FIELD(SEQNO), (uint32_t)fence);
	}
	return event;
}

#endif
