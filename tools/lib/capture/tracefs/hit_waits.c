// SPDX-License-Identifier: MIT
/* Waits on sync objects and descriptors, by the rules of the module's drm/waits.c. */
#include "capture/tracefs/hit_waits.h"

#include <errno.h>

#include "base/util.h"

/* The oldest of each is forgotten past this. */
#define THREADS_MAX	    65536
#define CONTAINERS_MAX	    4096
#define STATE_INTERRUPTIBLE 1

/* The callback that a CPU is running. */
struct signalling {
	uint64_t request;
	enum i915_trace_via via;
};

/* An array or a chain, and the request among its members that signalled last. */
struct container {
	uint64_t key;
	uint64_t request; /* 0 if that member was another driver's */
	UT_hash_handle hh;
};

struct traced_thread *hit_waits_thread(struct hits *hits, uint32_t tid)
{
	struct traced_thread *thread = hash_find(hits->threads, tid);

	if (thread)
		return thread;
	thread = hash_recycle(hits->threads, THREADS_MAX);
	free(thread->needs);
	*thread = (struct traced_thread){ .key = tid };
	hash_add(hits->threads, thread);
	return thread;
}

static void free_thread(struct traced_thread *thread)
{
	free(thread->needs);
	free(thread);
}

void hit_waits_forget(struct hits *hits)
{
	hash_free(hits->threads, free_thread);
	hash_free(hits->containers, free);
	free(hits->signalling);
	hits->signalling = NULL;
	hits->cpu_count = 0;
}

static struct signalling *signalling_of(struct hits *hits, const struct hit *hit)
{
	hits->signalling = xextend(hits->signalling, &hits->cpu_count, hit->cpu,
				   sizeof(*hits->signalling));
	return &hits->signalling[hit->cpu];
}

/* The request of ours whose signal has signalled the hit's fence, or 0. */
static uint64_t request_behind(const struct hits *hits, const struct hit *hit)
{
	const struct container *container = hash_find(hits->containers, fence_of(hit));

	if (container)
		return container->request;
	return hits->is_our_context(hits->context, hit->values[VALUE_CTX]) ? fence_of(hit) : 0;
}

static void on_member_signalled(struct hits *hits, const struct hit *hit)
{
	struct container *container = hash_find(hits->containers, other_fence_of(hit));
	uint64_t request = request_behind(hits, hit);

	if (!container) {
		container = hash_recycle(hits->containers, CONTAINERS_MAX);
		container->key = other_fence_of(hit);
		hash_add(hits->containers, container);
	}
	container->request = request;
}

static struct event wait_event(const struct hits *hits, const struct hit *hit,
			       const struct traced_thread *thread, uint64_t request)
{
	struct event event = fence_event(hits, hit, I915_TRACE_FENCE_WAIT, request);
	bool is_poll = thread->state == WOKEN;

	event_set(&event, FIELD(TID), thread->key);
	event_set(&event, FIELD(VIA), thread->via);
	event_set(&event, FIELD(CALL), is_poll ? I915_TRACE_CALL_POLL : I915_TRACE_CALL_WAIT);
	return event;
}

static void sleep_in_ioctl(struct hits *hits, const struct hit *hit, struct traced_thread *thread)
{
	bool is_first = thread->state == IN_IOCTL;

	if (is_first)
		thread->begun_for = thread->untold_count ? *thread->untold : 0;
	for (unsigned int i = 0; i < MAX(thread->untold_count, (unsigned int)is_first); i++) {
		bool is_begin = is_first && !i;
		struct event event = wait_event(hits, hit, thread,
						is_begin ? thread->begun_for : thread->untold[i]);

		event_set(&event, FIELD(ALSO), !is_begin);
		hits->emit(hits->context, &event);
	}
	thread->state = IN_IOCTL_SLEPT;
	thread->untold_count = 0;
}

static void on_switch_out(struct hits *hits, const struct hit *hit)
{
	bool sleeps = hit->values[VALUE_ARGUMENT] == STATE_INTERRUPTIBLE;
	struct traced_thread *thread = sleeps ? hit_waits_thread(hits, hit->tid) :
						hash_find(hits->threads, hit->tid);

	if (thread && thread->state == WOKEN)
		thread->state = OUTSIDE;
	if (!thread || !sleeps)
		return;
	thread->woken_by = 0;
	thread->slept_ns = hit->time_ns;
	if (thread->state >= IN_IOCTL)
		sleep_in_ioctl(hits, hit, thread);
}

static void on_switch_in(struct hits *hits, const struct hit *hit)
{
	struct traced_thread *thread = hash_find(hits->threads, hit->values[VALUE_TID]);
	struct event event;

	if (!thread || thread->state != WOKEN)
		return;
	event = wait_event(hits, hit, thread, thread->woken_by);
	event_set(&event, FIELD(OUTCOME), I915_TRACE_SIGNALLED);
	event_set(&event, FIELD(ASLEEP_NS), thread->slept_ns ? hit->time_ns - thread->slept_ns : 0);
	thread->state = OUTSIDE;
	hits->emit(hits->context, &event);
}

static void on_waking(struct hits *hits, const struct hit *hit)
{
	const struct signalling *now = signalling_of(hits, hit);
	struct traced_thread *thread = now->request ?
					       hit_waits_thread(hits, hit->values[VALUE_TID]) :
					       NULL;

	if (!thread)
		return;
	thread->state = thread->state ?: WOKEN;
	thread->woken_by = now->request;
	thread->via = now->via;
}

static void on_ioctl(struct hits *hits, const struct hit *hit)
{
	struct traced_thread *thread = hit_waits_thread(hits, hit->tid);

	thread->state = hit->values[VALUE_CARD] == hits->card ? IN_IOCTL : OUTSIDE;
	thread->via = hit->probe->via;
	thread->untold_count = 0;
}

static void on_ioctl_end(struct hits *hits, const struct hit *hit)
{
	struct traced_thread *thread = hit_waits_thread(hits, hit->tid);
	int ret = (int32_t)hit->values[VALUE_ARGUMENT];
	struct event event = wait_event(hits, hit, thread,
					ret ? thread->begun_for : thread->woken_by);

	event_set(&event, FIELD(OUTCOME),
		  !ret		? I915_TRACE_SIGNALLED :
		  ret == -ETIME ? I915_TRACE_TIMED_OUT :
				  I915_TRACE_INTERRUPTED);
	if (thread->state == IN_IOCTL_SLEPT)
		hits->emit(hits->context, &event);
	thread->state = OUTSIDE;
}

/* An array or a chain adds callbacks to its members here too, the first time that it is waited for. */
static void on_add_callback(struct hits *hits, const struct hit *hit)
{
	struct traced_thread *thread = hash_find(hits->threads, hit->tid);

	if (thread && thread->state >= IN_IOCTL && thread->untold_count < UNTOLD_MAX &&
	    !hit->is_signalled && hits->is_our_context(hits->context, hit->values[VALUE_CTX]))
		thread->untold[thread->untold_count++] = fence_of(hit);
}

void hit_waits_add(struct hits *hits, const struct hit *hit)
{
	switch (hit->probe->kind) {
	case HIT_SWITCH:
		signalling_of(hits, hit)->request = 0; /* in case a callback's end was missed */
		on_switch_out(hits, hit);
		on_switch_in(hits, hit);
		break;
	case HIT_WAKING:
		on_waking(hits, hit);
		break;
	case HIT_IOCTL:
		on_ioctl(hits, hit);
		break;
	case HIT_IOCTL_END:
		on_ioctl_end(hits, hit);
		break;
	case HIT_ADD_CALLBACK:
		on_add_callback(hits, hit);
		break;
	case HIT_MEMBER_SIGNALLED:
		on_member_signalled(hits, hit);
		break;
	default: /* a callback may be called directly, with no fence */
		*signalling_of(hits, hit) = (struct signalling){
			hit->values[VALUE_ARGUMENT] ? request_behind(hits, hit) : 0, hit->probe->via
		};
	}
}
