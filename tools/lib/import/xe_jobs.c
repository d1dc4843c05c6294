// SPDX-License-Identifier: MIT
/*
 * The tracepoints name one job in five ways, and only the order of a thread's steps ties them:
 *
 *	the submitter:  xe_hw_fence_create, xe_sched_job_exec, drm_sched_job_queue
 *	a worker:       xe_sched_job_run, xe_exec_queue_submit
 *
 * The last of these is the first to say which engine, so events are held back until it comes.
 */
#include "import/xe_jobs.h"

#include <errno.h>

#include "base/hash.h"
#include "base/util.h"
#include "import/xe_queues.h"
#include "uapi/drm/i915_trace_xe.h"

#define HELD_MAX    4096
#define NAMES_MAX   (1 << 18)
#define DEVICES_MAX 64
#define PAGE_BYTES  4096
/* Two buffers of one capture may each have a copy of a step. */
#define COPY_MAX_NS (200 * NS_PER_US)

enum way {
	BY_POINTER,
	BY_QUEUE,
	BY_FENCE,
	BY_FINISHED,
	BY_NUMBER,
	/* Of a thread's last step. */
	BY_FENCE_MAKER,
	BY_SUBMITTER,
	BY_WORKER,
};

struct job {
	struct xe_queue *queue; /* NULL for no job */
	uint32_t ctx, seqno;
};

struct name {
	uint64_t key; /* from key_of() */
	struct job job;
	uint64_t time_ns;
	uint64_t told; /* the ids of the events that were made of it */
	UT_hash_handle hh;
};

struct held {
	struct event event;
	char comm[COMM_SIZE];
	struct xe_queue *queue;
};

struct xe_state {
	struct xe_queues queues;
	struct name *names; /* the oldest first */
	uint64_t devices
		[DEVICES_MAX]; /* for each of our numbers, what device_of() was given, or 0 */
	bool has_ended;
	size_t first, count;
	struct held held[HELD_MAX];
};

static uint64_t key_of(enum way way, uint64_t value, uint32_t seqno)
{
	const uint64_t odd = 0x9e3779b97f4a7c15;

	value = (value ^ value >> 32) * odd;
	return (value ^ value >> 32) * odd + ((uint64_t)way << 32 | seqno);
}

static struct name *find_name(const struct xe_state *state, uint64_t key)
{
	return hash_find(state->names, key);
}

static struct name *put_name(struct xe_state *state, uint64_t key, struct job job)
{
	struct name *name = find_name(state, key);

	if (name)
		hash_remove(state->names, name);
	name = name ?: hash_recycle(state->names, NAMES_MAX);
	*name = (struct name){ key, .job = job };
	hash_add(state->names, name);
	return name;
}

static struct job job_named(const struct xe_state *state, enum way way, uint64_t value,
			    uint32_t seqno)
{
	const struct name *name = value ? find_name(state, key_of(way, value, seqno)) : NULL;

	return name && name->job.queue && name->job.queue->ctx == name->job.ctx ? name->job :
										  (struct job){ 0 };
}

/* xe names a GPU by its address, and i915 by its card's number, which is kept if it is free. */
static uint32_t device_of(struct xe_state *state, bool is_xe, uint32_t name)
{
	uint64_t key = (uint64_t)(1 + is_xe) << 32 | name;
	uint32_t device = is_xe || name >= DEVICES_MAX ? 0 : name;

	for (int tries = 0; tries < DEVICES_MAX; tries++, device = (device + 1) % DEVICES_MAX) {
		state->devices[device] = state->devices[device] ?: key;
		if (state->devices[device] == key)
			return device;
	}
	return DEVICE_UNKNOWN;
}

static struct event *hold(struct xe_state *state, const struct event *event, struct xe_queue *queue)
{
	struct held *held = &state->held[(state->first + state->count++) % HELD_MAX];

	held->event = *event;
	held->event.comm = event->comm ? comm_copy(held->comm, event->comm) : NULL;
	held->queue = queue;
	return &held->event;
}

/* Returns NULL if there is no such job, or it has had such an event. */
static struct event *tell(struct xe_state *state, struct job job, uint32_t id,
			  const struct event *at)
{
	uint64_t key = key_of(BY_QUEUE, (uintptr_t)job.queue + ((uint64_t)job.ctx << 32),
			      job.seqno);
	struct name *name = job.queue ? find_name(state, key) ?: put_name(state, key, job) : NULL;
	struct event *event;

	if (!name || (name->told >> id & 1 && id != I915_TRACE_DEPENDENCY))
		return NULL;
	name->told |= I915_TRACE_BIT(id);

	event = hold(state,
		     id == I915_TRACE_SUBMIT ? at : &(struct event){ .time_ns = at->time_ns },
		     job.queue);
	event->id = id;
	event->device = job.queue->device;
	event_set(event, FIELD(CTX), job.ctx);
	event_set(event, FIELD(SEQNO), job.seqno);
	return event;
}

/* The scheduler asks for every job's signal, so none is late. */
static bool complete(struct xe_state *state, struct job job, const struct event *at)
{
	struct event *event = tell(state, job, I915_TRACE_COMPLETE, at);

	if (event)
		event_set(event, FIELD(IS_PROMPT), true);
	return job.queue;
}

static struct job job_of(struct xe_state *state, struct xe_step *step, const struct event *at)
{
	uint64_t queue_name = (uint64_t)step->address << 32 ^ step->gt << 16 ^ step->guc_id;
	uint64_t key = key_of(BY_POINTER, step->pointer ?: queue_name, step->seqno);
	struct job job = job_named(state, BY_POINTER, step->pointer ?: queue_name, step->seqno);
	uint32_t tid = event_get(at, FIELD(TID));
	const struct name *made;

	/* A new queue's first job often has the pointer and the seqno of an old queue's. */
	if (job.queue && (step->kind != XE_STEP_EXEC ||
			  at->time_ns - find_name(state, key)->time_ns < COPY_MAX_NS))
		return job;

	made = find_name(state, key_of(BY_FENCE_MAKER, tid, 0));
	if (step->kind == XE_STEP_EXEC && made && made->job.seqno == step->seqno)
		step->ctx = made->job.ctx;
	job.queue = xe_queues_get(&state->queues, step, tid);
	if (!job.queue)
		return job;
	job.queue->device = device_of(state, true, step->address);
	job.ctx = job.queue->ctx;
	job.seqno = step->seqno;
	put_name(state, key, job)->time_ns = at->time_ns;
	put_name(state, key_of(BY_FENCE, job.queue->fence_ctx, job.seqno), job);
	return job;
}

static void add_job_step(struct xe_state *state, struct xe_step *step, const struct event *at)
{
	uint32_t tid = event_get(at, FIELD(TID));
	struct job job = job_of(state, step, at);
	struct event *event;

	if (step->kind == XE_STEP_EXEC) {
		put_name(state, key_of(BY_SUBMITTER, tid, 0), job);
		event = tell(state, job, I915_TRACE_SUBMIT, at);
		if (event && i915_trace_xe_job(step->flags, 0))
			event_set(event, FIELD(JOB), i915_trace_xe_job(step->flags, 0));
	} else if (step->kind == XE_STEP_RUN) {
		put_name(state, key_of(BY_WORKER, tid, 0), job);
		tell(state, job, I915_TRACE_READY, at);
		tell(state, job, I915_TRACE_HANDOVER, at);
	} else if (step->kind == XE_STEP_FREE && tell(state, job, I915_TRACE_RETIRE, at)) {
		/* xe ends a long-running queue's jobs with this as soon as it has started them. */
		job.queue->runs_long |= step->error == -EOPNOTSUPP;
		job.queue->is_known |= !!job.queue->engine;
	} else if (step->kind == XE_STEP_TIMED_OUT && !(step->state & I915_TRACE_XE_STATE_KILLED)) {
		/* The jobs that reach a queue after its ban time out too. */
		event = job.queue && !job.queue->is_banned ?
				tell(state, job, I915_TRACE_RESET, at) :
				NULL;
		if (event) {
			event_set(event, FIELD(GUILTY), true);
			job.queue->is_banned = true;
		}
	}
}

static void add_queued(struct xe_state *state, const struct xe_step *step, const struct event *at)
{
	const struct name *old = find_name(state, key_of(BY_FINISHED, step->finished, 0));
	uint32_t tid = event_get(at, FIELD(TID));
	struct job job = job_named(state, BY_SUBMITTER, tid, 0);

	if (!job.queue && old && at->time_ns - old->time_ns < COPY_MAX_NS)
		return;
	/* The scheduler also runs jobs that are not xe_sched_jobs. Their names must not find an old one. */
	put_name(state, key_of(BY_FINISHED, step->finished, 0), job)->time_ns = at->time_ns;
	put_name(state, key_of(BY_NUMBER, step->number, 0), job);
	put_name(state, key_of(BY_SUBMITTER, tid, 0), (struct job){ 0 });
	if (job.queue && !job.queue->engine)
		job.queue->engine = step->engine;
}

static void add_need(struct xe_state *state, const struct xe_step *step, const struct event *at)
{
	struct job job = step->finished ? job_named(state, BY_FINISHED, step->finished, 0) :
					  job_named(state, BY_NUMBER, step->number, 0);
	struct job needed = job_named(state, BY_FINISHED, step->needed, 0);
	struct event *event = needed.queue && needed.queue != job.queue ?
				      tell(state, job, I915_TRACE_DEPENDENCY, at) :
				      NULL;

	if (event) {
		event_set(event, FIELD(ON_CTX), needed.ctx);
		event_set(event, FIELD(ON_SEQNO), needed.seqno);
	}
}

static void add_buffer(struct xe_state *state, const struct xe_step *step, const struct event *at)
{
	struct event *event = hold(state, at, NULL);

	event->id = step->buffer_event;
	event->device = device_of(state, true, step->address);
	if (event->id == I915_TRACE_OBJECT_MOVE) {
		event_set(event, FIELD(FROM_REGION), step->from);
		event_set(event, FIELD(TO_REGION), step->to);
	} else if (event->id == I915_TRACE_FAULT) {
		event_set(event, FIELD(BY_GPU), !!step->size);
	} else {
		event_set(event, FIELD(PAGES), step->size / PAGE_BYTES);
	}
}

static void add_step(struct xe_state *state, struct xe_step *step, const struct event *at)
{
	uint32_t tid = event_get(at, FIELD(TID));
	struct job job;

	switch (step->kind) {
	case XE_STEP_FENCE_MADE:
		put_name(state, key_of(BY_FENCE_MAKER, tid, 0),
			 (struct job){ NULL, step->ctx, step->seqno });
		break;
	case XE_STEP_FENCE_SIGNALLED:
		if (!complete(state, job_named(state, BY_FENCE, step->ctx, step->seqno), at))
			complete(state, job_named(state, BY_POINTER, step->pointer, step->seqno),
				 at);
		break;
	case XE_STEP_QUEUE_RUNS:
		job = job_named(state, BY_WORKER, tid, 0);
		if (job.queue && job.queue->guc_id == step->guc_id)
			job.queue->engine = step->engine;
		put_name(state, key_of(BY_WORKER, tid, 0), (struct job){ 0 });
		break;
	case XE_STEP_QUEUED:
		add_queued(state, step, at);
		break;
	case XE_STEP_NEEDS:
		add_need(state, step, at);
		break;
	case XE_STEP_DONE:
		complete(state, job_named(state, BY_FINISHED, step->finished, 0), at);
		break;
	case XE_STEP_BUFFER:
		add_buffer(state, step, at);
		break;
	default:
		add_job_step(state, step, at);
	}
}

static void add_event(struct xe_state *state, struct event *event)
{
	if (event->device != DEVICE_UNKNOWN)
		event->device = device_of(state, false, event->device);
	else if (event->id == I915_TRACE_COMPLETE &&
		 complete(state,
			  job_named(state, BY_FENCE, event_get(event, FIELD(CTX)),
				    event_get(event, FIELD(SEQNO))),
			  event))
		return;
	hold(state, event, NULL);
}

/* A step adds two events at most, and the last one taken must stay valid. */
static bool take(struct xe_state *state, struct event *event)
{
	while (state->count) {
		const struct held *held = &state->held[state->first];
		const struct xe_queue *queue = held->queue;

		if (queue && queue->ctx != event_get(&held->event, FIELD(CTX)))
			queue = NULL;
		if (queue && !queue->is_known && !state->has_ended && state->count < HELD_MAX - 3)
			break;
		state->first = (state->first + 1) % HELD_MAX;
		state->count--;

		*event = held->event;
		if (queue && queue->engine)
			event_set(event, FIELD(ENGINE), queue->engine);
		if (queue && queue->runs_long && event->id == I915_TRACE_SUBMIT)
			event_set(event, FIELD(JOB), I915_TRACE_JOB_LONG_RUNNING);
		if (!queue || !queue->runs_long || event->id == I915_TRACE_SUBMIT ||
		    event->id == I915_TRACE_RESET)
			return true;
	}
	return false;
}

static void begin(struct xe_jobs *jobs)
{
	jobs->state = xalloc(sizeof(*jobs->state));
	for_each_bit(device, jobs->i915_devices)
		device_of(jobs->state, false, device);
}

int xe_jobs_next(struct xe_jobs *jobs, struct source *source, struct event *event)
{
	while (!jobs->state || !take(jobs->state, event)) {
		struct xe_step step;
		int ret;

		if (jobs->state && jobs->state->has_ended)
			return 0;
		step.kind = XE_STEP_NONE;
		ret = jobs->read(source, event, &step);
		if (ret < 0 || (!jobs->state && (!ret || !step.kind))) {
			if (ret > 0 && event->device < DEVICES_MAX)
				jobs->i915_devices |= 1ull << event->device;
			return ret;
		}

		if (!jobs->state)
			begin(jobs);
		source->has_xe = true;
		if (!ret)
			jobs->state->has_ended = true;
		else if (step.kind)
			add_step(jobs->state, &step, event);
		else
			add_event(jobs->state, event);
	}
	return 1;
}

void xe_jobs_free(struct xe_jobs *jobs)
{
	if (!jobs->state)
		return;
	hash_free(jobs->state->names, free);
	xe_queues_free(&jobs->state->queues);
	free(jobs->state);
}
