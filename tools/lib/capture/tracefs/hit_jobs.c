// SPDX-License-Identifier: MIT
/* The events about xe's jobs and buffers, by the rules of the module's xe/ folder. */
#include "capture/tracefs/hit_jobs.h"

#include <errno.h>

#include "base/util.h"
#include "capture/tracefs/hit_waits.h"

#define TTM_BO_TYPE_KERNEL 1

static uint32_t kind_of(const struct hit *hit)
{
	return i915_trace_xe_job(hit->values[VALUE_QUEUE_FLAGS],
				 hit->values[VALUE_VM] ? hit->values[VALUE_VM_FLAGS] : 0);
}

static struct event job_event(const struct hits *hits, const struct hit *hit, uint32_t id)
{
	struct event event = fence_event(hits, hit, id, fence_of(hit));

	event_set(&event, FIELD(ENGINE),
		  i915_trace_xe_engine(hit->values[VALUE_CLASS], hit->values[VALUE_INSTANCE],
				       hit->values[VALUE_WIDTH]));
	return event;
}

static void emit_job(struct hits *hits, const struct hit *hit, uint32_t id)
{
	struct event event = job_event(hits, hit, id);

	event_set(&event, FIELD(GUILTY), id == I915_TRACE_RESET);
	if (id == I915_TRACE_RESET || kind_of(hit) != I915_TRACE_JOB_LONG_RUNNING)
		hits->emit(hits->context, &event);
}

static void emit_sample(struct hits *hits, const struct hit *hit, uint64_t fence)
{
	struct event event = fence_event(hits, hit, I915_TRACE_RUNTIME, fence);

	event_set(&event, FIELD(TICKS), hit->values[VALUE_TICKS]);
	event_set(&event, FIELD(KHZ), hit->values[VALUE_HZ] / 1000);
	if (hit->values[VALUE_SIZE] == XE_RING_SIZE &&
	    i915_trace_xe_is_counter(hit->values[VALUE_TICKS]))
		hits->emit(hits->context, &event);
}

static bool is_pending_job(const struct hits *hits, const struct hit *hit)
{
	return !hit->is_signalled && hits->is_our_context(hits->context, hit->values[VALUE_CTX]);
}

/* A job has no number until it is pushed, so what it needs is kept until then. */
static void on_needs(struct hits *hits, const struct hit *hit)
{
	struct traced_thread *thread;

	if (!hit->values[VALUE_ARGUMENT] || !is_pending_job(hits, hit))
		return;
	thread = hit_waits_thread(hits, hit->tid);
	thread->needs = thread->needs ?: xalloc(NEEDS_MAX * sizeof(*thread->needs));
	if (thread->job != hit->values[VALUE_OBJECT])
		thread->need_count = 0;
	thread->job = hit->values[VALUE_OBJECT];
	if (thread->need_count < NEEDS_MAX)
		thread->needs[thread->need_count++] = fence_of(hit);
}

static void emit_needs(struct hits *hits, const struct hit *hit, struct traced_thread *thread)
{
	for (unsigned int i = 0; i < thread->need_count; i++) {
		struct event event = job_event(hits, hit, I915_TRACE_DEPENDENCY);

		event_set(&event, FIELD(TID), hit->tid);
		event_set(&event, FIELD(ON_CTX), thread->needs[i] >> 32);
		event_set(&event, FIELD(ON_SEQNO), (uint32_t)thread->needs[i]);
		if (thread->needs[i] >> 32 != hit->values[VALUE_CTX])
			hits->emit(hits->context, &event);
	}
	thread->need_count = 0;
}

static void on_push(struct hits *hits, const struct hit *hit)
{
	struct traced_thread *thread = hash_find(hits->threads, hit->tid);
	struct event event = job_event(hits, hit, I915_TRACE_SUBMIT);
	bool runs_long = kind_of(hit) == I915_TRACE_JOB_LONG_RUNNING;

	if (thread && thread->job == hit->values[VALUE_OBJECT] && !runs_long)
		emit_needs(hits, hit, thread);
	event_set(&event, FIELD(TID), hit->tid);
	event_set(&event, FIELD(JOB), kind_of(hit));
	hits->emit(hits->context, &event);
	if (runs_long)
		emit_sample(hits, hit, fence_of(hit));
}

static void on_done(struct hits *hits, const struct hit *hit)
{
	struct event event = fence_event(hits, hit, I915_TRACE_COMPLETE, fence_of(hit));

	if (is_pending_job(hits, hit))
		hits->emit(hits->context, &event);
}

/* The jobs behind a guilty one are cancelled with another error, or time out on the banned queue. */
static void on_error(struct hits *hits, const struct hit *hit)
{
	int error = (int32_t)hit->values[VALUE_ARGUMENT];

	if ((error != -ETIME && error != -EIO) || hits->last_banned == hit->values[VALUE_CTX] ||
	    (hit->values[VALUE_QUEUE_STATE] & I915_TRACE_XE_STATE_KILLED))
		return;
	hits->last_banned = hit->values[VALUE_CTX];
	emit_job(hits, hit, I915_TRACE_RESET);
}

static void on_wait(struct hits *hits, const struct hit *hit)
{
	bool is_end = hit->probe->kind == HIT_JOB_WAIT_END;
	struct traced_thread *thread = !is_end && is_pending_job(hits, hit) ?
					       hit_waits_thread(hits, hit->tid) :
					       NULL;
	int64_t ret = (int64_t)hit->values[VALUE_ARGUMENT];
	struct event event;

	if (thread)
		thread->awaited = fence_of(hit);
	else if (is_end)
		thread = hash_find(hits->threads, hit->tid);
	if (!thread || !thread->awaited)
		return;

	event = fence_event(hits, hit, is_end ? I915_TRACE_WAIT_END : I915_TRACE_WAIT_BEGIN,
			    thread->awaited);
	event_set(&event, FIELD(TID), hit->tid);
	if (is_end) {
		event_set(&event, FIELD(OUTCOME),
			  ret > 0 ? I915_TRACE_SIGNALLED :
			  ret	  ? I915_TRACE_INTERRUPTED :
				    I915_TRACE_TIMED_OUT);
		thread->awaited = 0;
	}
	hits->emit(hits->context, &event);
}

static void emit_object(struct hits *hits, const struct hit *hit, uint32_t id)
{
	struct event event = fence_event(hits, hit, id, 0);

	event_set(&event, FIELD(OBJ), hit->values[VALUE_OBJECT]);
	event_set(&event, FIELD(SIZE), hit->values[VALUE_SIZE]);
	if (id == I915_TRACE_OBJECT_CREATE && hit->values[VALUE_ARGUMENT] != TTM_BO_TYPE_KERNEL)
		event_set(&event, FIELD(TID), hit->tid);
	hits->emit(hits->context, &event);
}

static void add_of_our_card(struct hits *hits, const struct hit *hit)
{
	switch (hit->probe->kind) {
	case HIT_JOB_PUSH:
		on_push(hits, hit);
		break;
	case HIT_JOB_RUN:
		emit_job(hits, hit, I915_TRACE_READY);
		emit_sample(hits, hit, fence_of(hit));
		emit_job(hits, hit, I915_TRACE_HANDOVER);
		break;
	case HIT_JOB_FREE:
		emit_sample(hits, hit, fence_of(hit));
		emit_job(hits, hit, I915_TRACE_RETIRE);
		break;
	case HIT_JOB_ERROR:
		on_error(hits, hit);
		break;
	case HIT_QUEUE_SAMPLE: /* a queue's finished fences have the second of its two contexts */
		emit_sample(hits, hit, (hit->values[VALUE_CTX] + 1) << 32);
		break;
	default:
		emit_object(hits, hit,
			    hit->probe->kind == HIT_CREATE ? I915_TRACE_OBJECT_CREATE :
							     I915_TRACE_OBJECT_DESTROY);
	}
}

void hit_jobs_add(struct hits *hits, const struct hit *hit)
{
	enum hit_kind kind = hit->probe->kind;

	if (kind == HIT_JOB_NEEDS)
		on_needs(hits, hit);
	else if (kind == HIT_JOB_DONE)
		on_done(hits, hit);
	else if (kind == HIT_JOB_WAIT || kind == HIT_JOB_WAIT_END)
		on_wait(hits, hit);
	else if (hit->values[VALUE_CARD] == hits->card)
		add_of_our_card(hits, hit);
}
