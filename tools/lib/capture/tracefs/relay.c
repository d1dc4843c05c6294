// SPDX-License-Identifier: MIT
#include "capture/tracefs/relay.h"

#include <poll.h>
#include <stdlib.h>
#include <sys/random.h>
#include <sys/socket.h>

#include "base/hash.h"
#include "capture/tracefs/hits.h"
#include "capture/stream.h"
#include "device/cgroup.h"
#include "device/proc.h"

#define POLL_MS		  10
#define SEND_RECORDS	  1024
#define PENDING_MAX	  ((size_t)8 * SEND_RECORDS)
#define PASSES_PER_MISSES 100
#define CACHE_SIZE	  4096
#define NAME_LIFE_NS	  (100 * NS_PER_MS)

/* Buffers are per CPU, so hold events this long in case an earlier one has yet to be read. */
#define SETTLING_NS (2 * NS_PER_MS)

struct task {
	uint32_t tid;
	uint32_t pid;
	uint64_t found_ns;
	uint64_t name_hash;
};

struct context {
	uint64_t key; /* the fence context */
	uint32_t engine;
	uint32_t pid;
	uint32_t last_submit; /* the driver's own requests may follow on the same context */
	bool runs_long; /* so its fences mean nothing */
	uint32_t last_signalled; /* 0 if none has been seen to */
	UT_hash_handle hh;
};

struct relay {
	struct instance *instance;
	unsigned int card;
	int fd;
	uint64_t secret[2];
	uint64_t last_ns;
	uint64_t seen;
	struct task tasks[CACHE_SIZE];
	struct context *contexts;
	struct hits hits;
	size_t pending_count;
	struct traced pending[PENDING_MAX]; /* in time order */
	size_t record_count;
	struct i915_trace_event records[SEND_RECORDS];
};

static void send_records(struct relay *relay)
{
	if (relay->record_count)
		send(relay->fd, relay->records, relay->record_count * sizeof(*relay->records),
		     MSG_NOSIGNAL);
	relay->record_count = 0;
}

static void add(struct relay *relay, struct i915_trace_event record)
{
	if (relay->record_count == SEND_RECORDS)
		send_records(relay);
	record.minor = relay->card;
	record.time = relay->last_ns = MAX(record.time, relay->last_ns);
	relay->records[relay->record_count++] = record;
}

/* Of a process that has ended already, nothing is known. */
static void add_lineage(struct relay *relay, uint32_t pid, uint64_t time_ns)
{
	struct event event = { time_ns, .id = I915_TRACE_PROCESS };

	if (!(relay->instance->events & EVENT_BIT(PROCESS)) || !proc_has_kernel_pids())
		return;
	event_set(&event, FIELD(PID), pid);
	event_set(&event, FIELD(PARENT), proc_stat("", pid).parent);
	event_set(&event, FIELD(CGROUP), cgroup_id_of_process(pid));
	add(relay, stream_encode(&event));
}

static uint32_t process_of(struct relay *relay, uint32_t tid, uint64_t time_ns)
{
	struct task *task = &relay->tasks[tid % CACHE_SIZE];
	const struct task before = *task;
	char name[COMM_SIZE] = "";

	if (task->tid == tid && time_ns < task->found_ns + NAME_LIFE_NS)
		return task->pid;

	*task = (struct task){ tid, instance_find_process(tid, name), monotonic_ns(), 0 };
	task->name_hash = hash_text(name);
	for (int part = 0; *name && part < 2; part++) {
		struct i915_trace_event record = { time_ns, .id = I915_TRACE_TASK_NAME + part,
						   .arg2 = task->pid };

		memcpy((char *)&record + offsetof(struct i915_trace_event, obj),
		       name + part * I915_TRACE_NAME_PART_SIZE, I915_TRACE_NAME_PART_SIZE);
		add(relay, record);
	}
	if (before.pid != task->pid || before.name_hash != task->name_hash)
		add_lineage(relay, task->pid, time_ns);
	return task->pid;
}

static uint32_t submitter(const struct context *context, uint32_t seqno)
{
	return context && (int32_t)(context->last_submit - seqno) >= 0 ? context->pid : 0;
}

/* Returns false for another GPU's event. dma_fence_signaled has no device, so go by its context. */
static bool join_context(struct relay *relay, struct event *event)
{
	struct context *context = hash_find(relay->contexts, event_get(event, FIELD(CTX)));

	if (!context && event->device == DEVICE_UNKNOWN)
		return !(relay->instance->events & EVENT_BIT(SUBMIT));
	if (!context) {
		context = hash_recycle(relay->contexts, 16 * CACHE_SIZE);
		*context = (typeof(*context)){ .key = event_get(event, FIELD(CTX)) };
		hash_add(relay->contexts, context);
	}

	context->engine = event_get(event, FIELD(ENGINE)) ?: context->engine;
	if (event->id == I915_TRACE_SUBMIT) {
		context->pid = event_get(event, FIELD(PID));
		context->runs_long = event_get(event, FIELD(JOB)) == I915_TRACE_JOB_LONG_RUNNING;
		context->last_submit = event_get(event, FIELD(SEQNO));
	}
	if (event->id == I915_TRACE_COMPLETE)
		context->last_signalled = event_get(event, FIELD(SEQNO));
	/* The tracepoint does not say how a wait ended, and this is the only ending that others show. */
	if (event->id == I915_TRACE_WAIT_END && context->last_signalled &&
	    (int32_t)(context->last_signalled - event_get(event, FIELD(SEQNO))) >= 0)
		event_set(event, FIELD(OUTCOME), I915_TRACE_SIGNALLED);
	event_set(event, FIELD(ENGINE), context->engine);
	event_set(event, FIELD(PID),
		  event_get(event, FIELD(PID)) ?:
						 submitter(context, event_get(event, FIELD(SEQNO))));
	return true;
}

static bool is_our_context(void *context, uint32_t ctx)
{
	const struct relay *relay = context;
	const struct context *found = hash_find(relay->contexts, ctx);

	return found && !found->runs_long;
}

static void name_signaller(const struct relay *relay, struct event *event)
{
	const struct context *context = hash_find(relay->contexts, event->value[FIELD(ON_CTX)]);

	event_set(event, FIELD(ON_PID), submitter(context, event->value[FIELD(ON_SEQNO)]));
	if (context && !event_has(event, FIELD(ON_ENGINE)))
		event_set(event, FIELD(ON_ENGINE), context->engine);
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

static void emit(void *context, struct event *event)
{
	struct relay *relay = context;
	struct i915_trace_event more;

	if (event->device != DEVICE_UNKNOWN && event->device != relay->card)
		return;
	if (event_has(event, FIELD(TID)))
		event_set(event, FIELD(PID),
			  process_of(relay, event->value[FIELD(TID)], event->time_ns));
	if (event->id == I915_TRACE_SUBMIT &&
	    event_get(event, FIELD(TID)) == event_get(event, FIELD(PID)))
		event_set(event, FIELD(TID), 0);
	if (event_has(event, FIELD(CTX)) && !join_context(relay, event))
		return;
	if (event_has(event, FIELD(ON_CTX)))
		name_signaller(relay, event);
	if (event_has(event, FIELD(OBJ)))
		disguise(relay, &event->value[FIELD(OBJ)]);
	if (event_has(event, FIELD(CONTEXT_ID)))
		disguise(relay, &event->value[FIELD(CONTEXT_ID)]);

	/* A probe may be there for another event's sake. */
	if (!(relay->instance->events & I915_TRACE_BIT(event->id)))
		return;
	if (stream_encode_continuation(event, &more))
		add(relay, more);
	add(relay, stream_encode(event));
}

static void release(struct relay *relay, uint64_t until_ns)
{
	struct traced *traced = relay->pending;

	for (; traced < relay->pending + relay->pending_count && traced->time_ns <= until_ns;
	     traced++) {
		if (traced->is_hit)
			hits_add(&relay->hits, &traced->hit);
		else
			emit(relay, &traced->event);
	}
	relay->pending_count -= traced - relay->pending;
	memmove(relay->pending, traced, relay->pending_count * sizeof(*traced));
}

/* A full buffer overwrites its oldest events, so the loss precedes the next event read. */
static void note_losses(struct relay *relay)
{
	uint64_t lost = instance_losses(relay->instance);

	if (lost) {
		release(relay, NO_TIME);
		hits_forget(&relay->hits);
		add(relay, (struct i915_trace_event){ .id = I915_TRACE_LOSS, .obj = lost });
	}
}

static void note_misses(struct relay *relay)
{
	uint64_t misses[EVENT_ID_LIMIT] = { 0 };

	kprobes_count_misses(&relay->instance->kprobes, misses);
	for (uint32_t id = 0; id < EVENT_ID_LIMIT; id++)
		if (misses[id])
			add(relay, (struct i915_trace_event){
					   .id = I915_TRACE_LOSS, .obj = misses[id], .arg1 = id });
}

static void on_traced(void *context, const struct traced *traced)
{
	struct relay *relay = context;
	size_t place;

	/* A read lasts until the buffers are empty, maybe forever under load, so poll here too. */
	if (!(++relay->seen % PENDING_MAX)) {
		note_losses(relay);
		if (is_asked_to_stop(relay, 0))
			instance_stop(relay->instance);
	}

	if (relay->pending_count == PENDING_MAX)
		release(relay, relay->pending[PENDING_MAX / 2].time_ns);
	for (place = relay->pending_count++;
	     place && relay->pending[place - 1].time_ns > traced->time_ns; place--)
		relay->pending[place] = relay->pending[place - 1];
	relay->pending[place] = *traced;
}

static void pass_on(struct relay *relay, uint64_t until_ns, bool with_misses)
{
	note_losses(relay);
	instance_read(relay->instance, on_traced, relay);
	release(relay, until_ns);
	if (with_misses)
		note_misses(relay);
	send_records(relay);
}

void relay_run(struct instance *instance, const struct gpu *gpu, int fd)
{
	uint64_t start_ns = instance->start_ns;
	struct relay *relay = xalloc(sizeof(*relay));

	relay->instance = instance;
	relay->card = gpu->card;
	relay->fd = fd;
	relay->hits = (struct hits){ gpu->card, emit, is_our_context, .context = relay };
	if (getrandom(relay->secret, sizeof(relay->secret), 0) < 0)
		abort();

	add(relay, (struct i915_trace_event){ start_ns, .seqno = I915_TRACE_MAGIC,
					      .ctx = gpu->device_id, .arg2 = gpu->subsystem });
	add(relay,
	    (struct i915_trace_event){ start_ns, .id = I915_TRACE_MASK, .obj = instance->events });
	send_records(relay);
	for (unsigned int pass = 1; !is_asked_to_stop(relay, POLL_MS); pass++)
		pass_on(relay, monotonic_ns() - SETTLING_NS, !(pass % PASSES_PER_MISSES));

	instance_stop(instance);
	pass_on(relay, NO_TIME, true);
	hits_forget(&relay->hits);
	hash_free(relay->contexts, free);
	free(relay);
}
