// SPDX-License-Identifier: MIT
#include "model/execution/long_running.h"

/* The oldest is forgotten past this. */
#define QUEUES_MAX 4096

struct long_running {
	uint64_t key; /* the device and the ctx */
	struct request
		work; /* stands for all of its jobs in slices, and is never told as a request */
	bool has_sample;
	uint32_t ticks;
	uint64_t given_until_ns;
	uint64_t submit_ns; /* the first since the counter last moved, or NO_TIME */
	UT_hash_handle hh;
};

static uint64_t key_of(const struct event *event)
{
	return (uint64_t)event->device << 32 | event_get(event, FIELD(CTX));
}

void long_running_submit(struct timeline *timeline, struct engine *engine,
			 const struct event *event)
{
	struct long_running *queue = hash_find(timeline->long_running, key_of(event));

	timeline->omissions.long_running_jobs++;
	if (queue) {
		queue->submit_ns = MIN(queue->submit_ns, timeline->now_ns);
		return;
	}

	queue = hash_recycle(timeline->long_running, QUEUES_MAX);
	*queue = (struct long_running){ .key = key_of(event) };
	queue->given_until_ns = queue->submit_ns = timeline->now_ns;
	queue->work = (struct request){ ++timeline->request_serial,
					event_get(event, FIELD(CTX)),
					.engine = engine,
					.process = processes_get(timeline->processes, event),
					.job = I915_TRACE_JOB_LONG_RUNNING,
					.run_basis = BASIS_INFERRED };
	hash_add(timeline->long_running, queue);
	engine->is_counted = true;
	engine->is_unplaced |= engine_is_virtual(engine->id);
}

/* Nothing says when it ran, so what the counter gained is drawn as early as it can have been. */
bool long_running_sample(struct timeline *timeline, const struct event *event)
{
	struct long_running *queue = hash_find(timeline->long_running, key_of(event));
	uint32_t ticks = event_get(event, FIELD(TICKS)), khz = event_get(event, FIELD(KHZ));
	struct engine *engine;
	uint64_t gained_ns;

	if (!queue || !khz)
		return queue;
	engine = timeline->engines[queue->work.engine->index];
	gained_ns = queue->has_sample ? (uint32_t)(ticks - queue->ticks) * NS_PER_MS / khz : 0;
	queue->has_sample = true;
	queue->ticks = ticks;
	/* More than has passed is from before the capture, or a counter that a reset put back. */
	gained_ns = MIN(gained_ns, timeline->now_ns - queue->given_until_ns);
	if (gained_ns) {
		if (queue->submit_ns != NO_TIME)
			queue->given_until_ns =
				MAX(queue->given_until_ns,
				    MIN(queue->submit_ns, timeline->now_ns - gained_ns));
		queue->given_until_ns += gained_ns;
		queue->submit_ns = NO_TIME;
		engine->given_ns = MAX(engine->given_ns, queue->given_until_ns);
		timeline->on_slice(timeline,
				   &(struct slice){ engine, &queue->work,
						    queue->given_until_ns - gained_ns,
						    queue->given_until_ns, .is_counted = true });
	}
	return true;
}

void long_running_free(struct timeline *timeline)
{
	hash_free(timeline->long_running, free);
}
