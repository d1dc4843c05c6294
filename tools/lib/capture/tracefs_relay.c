// SPDX-License-Identifier: MIT
#include "capture/tracefs_relay.h"

#include <poll.h>
#include <stdlib.h>
#include <sys/random.h>
#include <sys/socket.h>

#include "base/hash.h"
#include "capture/stream.h"

#define POLL_MS	     10
#define SEND_RECORDS 1024
#define PENDING_MAX  ((size_t)8 * SEND_RECORDS)
#define CACHE_SIZE   4096
#define NAME_LIFE_NS (100 * NS_PER_MS)

/* Buffers are per CPU, so hold events this long in case an earlier one has yet to be read. */
#define SETTLING_NS (2 * NS_PER_MS)

struct task {
	uint32_t tid;
	uint32_t pid;
	uint64_t found_ns;
};

struct context {
	uint64_t key; /* the fence context */
	uint32_t engine;
	uint32_t pid;
	UT_hash_handle hh;
};

struct relay {
	struct instance *instance;
	unsigned int card;
	int fd;
	uint64_t secret[2];
	uint64_t sent_ns;
	uint64_t seen;
	struct task tasks[CACHE_SIZE];
	struct context *contexts;
	size_t count;
	struct i915_trace_event pending[PENDING_MAX];
};

static void send_first(struct relay *relay, size_t count)
{
	for (size_t at = 0; at < count; at += SEND_RECORDS)
		send(relay->fd, relay->pending + at,
		     MIN(count - at, SEND_RECORDS) * sizeof(*relay->pending), MSG_NOSIGNAL);
	if (count)
		relay->sent_ns = relay->pending[count - 1].time;
	relay->count -= count;
	memmove(relay->pending, relay->pending + count, relay->count * sizeof(*relay->pending));
}

static void add(struct relay *relay, struct i915_trace_event record)
{
	size_t place;

	if (relay->count == PENDING_MAX)
		send_first(relay, PENDING_MAX / 2);
	record.minor = relay->card;
	record.time = MAX(record.time, relay->sent_ns);
	for (place = relay->count++; place && relay->pending[place - 1].time > record.time; place--)
		relay->pending[place] = relay->pending[place - 1];
	relay->pending[place] = record;
}

static uint32_t process_of(struct relay *relay, uint32_t tid, uint64_t time_ns)
{
	struct task *task = &relay->tasks[tid % CACHE_SIZE];
	char name[COMM_SIZE] = "";

	if (task->tid == tid && time_ns < task->found_ns + NAME_LIFE_NS)
		return task->pid;

	*task = (struct task){ tid, instance_find_process(tid, name), monotonic_ns() };
	for (int part = 0; *name && part < 2; part++) {
		struct i915_trace_event record = { time_ns, .id = I915_TRACE_TASK_NAME + part,
						   .arg2 = task->pid };

		memcpy((char *)&record + offsetof(struct i915_trace_event, obj),
		       name + part * I915_TRACE_NAME_PART_SIZE, I915_TRACE_NAME_PART_SIZE);
		add(relay, record);
	}
	return task->pid;
}

/* Returns false for another GPU's event. dma_fence_signaled has no device, so go by its context. */
static bool join_context(struct relay *relay, struct event *event)
{
	struct context *context = hash_find(relay->contexts, event_get(event, FIELD(CTX)));

	if (!context && event->device == DEVICE_UNKNOWN)
		return !(relay->instance->events & EVENT_BIT(SUBMIT));
	if (!context) {
		if (HASH_COUNT(relay->contexts) == 16 * CACHE_SIZE) {
			context = relay->contexts;
			hash_remove(relay->contexts, context);
			free(context);
		}
		context = xalloc(sizeof(*context));
		context->key = event_get(event, FIELD(CTX));
		hash_add(relay->contexts, context);
	}

	context->engine = event_get(event, FIELD(ENGINE)) ?: context->engine;
	if (event->id == I915_TRACE_SUBMIT)
		context->pid = event_get(event, FIELD(PID));
	event_set(event, FIELD(ENGINE), context->engine);
	event_set(event, FIELD(PID), event_get(event, FIELD(PID)) ?: context->pid);
	return true;
}

/* tracefs gives kernel addresses, which must not end up in a bug report. */
static void disguise(const struct relay *relay, uint64_t *address)
{
	for (int round = 0; round < 4; round++) {
		*address = (*address ^ relay->secret[round % 2]) * 0xbf58476d1ce4e5b9;
		*address ^= *address >> 29;
	}
}

static bool is_asked_to_stop(const struct relay *relay, int timeout_ms)
{
	return poll(&(struct pollfd){ relay->fd, POLLIN, 0 }, 1, timeout_ms);
}

/* A full buffer overwrites its oldest events, so the loss precedes the next event read. */
static void note_losses(struct relay *relay)
{
	uint64_t lost = instance_losses(relay->instance);

	if (lost) {
		send_first(relay, relay->count);
		add(relay, (struct i915_trace_event){ .id = I915_TRACE_LOSS, .obj = lost });
	}
}

static void on_event(void *context, struct event *event)
{
	struct relay *relay = context;

	/* A read lasts until the buffers are empty, maybe forever under load, so poll here too. */
	if (!(++relay->seen % PENDING_MAX)) {
		note_losses(relay);
		if (is_asked_to_stop(relay, 0))
			instance_stop(relay->instance);
	}

	if (event->device != DEVICE_UNKNOWN && event->device != relay->card)
		return;
	if (event_has(event, FIELD(TID)))
		event_set(event, FIELD(PID),
			  process_of(relay, event->value[FIELD(TID)], event->time_ns));
	if (event_has(event, FIELD(CTX)) && !join_context(relay, event))
		return;
	if (event_has(event, FIELD(OBJ)))
		disguise(relay, &event->value[FIELD(OBJ)]);
	if (event_has(event, FIELD(CONTEXT_ID)))
		disguise(relay, &event->value[FIELD(CONTEXT_ID)]);
	add(relay, stream_encode(event));
}

static void pass_on(struct relay *relay, uint64_t until_ns)
{
	size_t count = 0;

	note_losses(relay);
	instance_read(relay->instance, on_event, relay);
	while (count < relay->count && relay->pending[count].time <= until_ns)
		count++;
	send_first(relay, count);
}

void relay_run(struct instance *instance, const struct gpu *gpu, int fd)
{
	uint64_t start_ns = instance->start_ns;
	struct relay *relay = xalloc(sizeof(*relay));

	relay->instance = instance;
	relay->card = gpu->card;
	relay->fd = fd;
	if (getrandom(relay->secret, sizeof(relay->secret), 0) < 0)
		abort();

	add(relay, (struct i915_trace_event){ start_ns, .seqno = I915_TRACE_MAGIC,
					      .ctx = gpu->device_id, .arg2 = gpu->subsystem });
	add(relay,
	    (struct i915_trace_event){ start_ns, .id = I915_TRACE_MASK, .obj = instance->events });
	send_first(relay, relay->count);
	while (!is_asked_to_stop(relay, POLL_MS))
		pass_on(relay, monotonic_ns() - SETTLING_NS);

	instance_stop(instance);
	pass_on(relay, NO_TIME);
	hash_free(relay->contexts, free);
	free(relay);
}
