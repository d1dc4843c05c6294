// SPDX-License-Identifier: MIT
#include "recording/trigger.h"

#include <stdarg.h>
#include <stdio.h>

#include "base/event.h"
#include "base/hash.h"
#include "base/phrase.h"

struct watched {
	uint64_t key;
	uint64_t since_ns;
	uint32_t pid;
	UT_hash_handle hh;
};

static uint64_t request_of(const struct event *event)
{
	return event_get(event, FIELD(CTX)) << 32 | event_get(event, FIELD(SEQNO));
}

static void unwatch(struct watched **table, uint64_t key)
{
	struct watched *watched = hash_find(*table, key);

	if (watched) {
		hash_remove(*table, watched);
		free(watched);
	}
}

static void watch(struct watched **table, uint64_t key, const struct event *event)
{
	struct watched *watched = xalloc(sizeof(*watched));

	unwatch(table, key);
	*watched = (struct watched){ key, event->time_ns, .pid = event_get(event, FIELD(PID)) };
	hash_add(*table, watched);
}

void trigger_fire(struct trigger *trigger, const char *format, ...)
{
	va_list args;

	va_start(args, format);
	if (!*trigger->reason)
		vsnprintf(trigger->reason, sizeof(trigger->reason), format, args);
	va_end(args);
}

/* Returns the oldest in @table if it is over the limit, having taken it out: each fires only once. */
static struct watched *take_overdue(struct trigger *trigger, struct watched **table,
				    uint64_t limit_ns, uint64_t now_ns)
{
	struct watched *oldest = *table;

	if (!oldest || now_ns <= oldest->since_ns + limit_ns)
		return NULL;
	trigger_fire(trigger, "a %s of pid %u that took over %s",
		     table == &trigger->waits ? "wait" : "request", oldest->pid,
		     phrase_duration(limit_ns).text);
	hash_remove(*table, oldest);
	return oldest;
}

static void check_limits(struct trigger *trigger, uint64_t now_ns)
{
	struct watched *overdue;

	while ((overdue = take_overdue(trigger, &trigger->waits, trigger->wait_limit_ns, now_ns))) {
		unwatch(&trigger->overdue_waits, overdue->key);
		hash_add(trigger->overdue_waits, overdue);
	}
	while ((overdue = take_overdue(trigger, &trigger->requests, trigger->request_limit_ns,
				       now_ns)))
		free(overdue);
}

void trigger_check(struct trigger *trigger, uint64_t now_ns)
{
	check_limits(trigger, now_ns);
	trigger->checked_ns = now_ns;
	if (trigger->watcher)
		trigger->watcher->check(trigger->watcher, now_ns);
}

uint64_t trigger_due_ns(const struct trigger *trigger)
{
	uint64_t due_ns = trigger->watcher ? trigger->seen_ns + trigger->watcher->delay_ns : 0;

	if (due_ns <= trigger->checked_ns)
		due_ns = NO_TIME;
	if (trigger->waits)
		due_ns = MIN(due_ns, trigger->waits->since_ns + trigger->wait_limit_ns);
	if (trigger->requests)
		due_ns = MIN(due_ns, trigger->requests->since_ns + trigger->request_limit_ns);
	return due_ns;
}

static void unwatch_all(struct trigger *trigger)
{
	hash_free(trigger->waits, free);
	hash_free(trigger->overdue_waits, free);
	hash_free(trigger->requests, free);
}

/* A wait that we do not know began before tracing did, and may have exceeded the limit since. */
static void end_wait(struct trigger *trigger, const struct event *end)
{
	uint64_t tid = event_get(end, FIELD(TID));

	if (end->time_ns > trigger->since_ns &&
	    end->time_ns - trigger->since_ns > trigger->wait_limit_ns &&
	    !hash_find(trigger->waits, tid) && !hash_find(trigger->overdue_waits, tid))
		trigger_fire(trigger, "a wait of pid %u that began earlier, and took over %s",
			     (uint32_t)event_get(end, FIELD(PID)),
			     phrase_duration(trigger->wait_limit_ns).text);
	unwatch(&trigger->waits, tid);
	unwatch(&trigger->overdue_waits, tid);
}

static struct trigger_submit *submit_of(struct trigger *trigger, const struct event *event)
{
	/* A prime, so that neighbouring contexts do not share their seqnos' places. */
	uint64_t place = event_get(event, FIELD(CTX)) * 101 + event_get(event, FIELD(SEQNO));

	return &trigger->submits[place % TRIGGER_SUBMITS];
}

/* As in the report, an event loop did not wait for a descriptor's request before its submit. */
static uint64_t polled_ns(struct trigger *trigger, const struct event *event)
{
	const struct trigger_submit *submit = submit_of(trigger, event);
	uint64_t asleep_ns = event_get(event, FIELD(ASLEEP_NS));

	if (submit->request != request_of(event) ||
	    event_get(event, FIELD(VIA)) == I915_TRACE_VIA_SYNCOBJ)
		return asleep_ns;
	return MIN(asleep_ns, event->time_ns - submit->time_ns);
}

void trigger_see(struct trigger *trigger, const struct event *event)
{
	bool is_ioctl = event->id == I915_TRACE_FENCE_WAIT &&
			event_get(event, FIELD(CALL)) != I915_TRACE_CALL_POLL;
	bool begins = event->id == I915_TRACE_WAIT_BEGIN ||
		      (is_ioctl && !event_has(event, FIELD(OUTCOME)));
	bool ends = event->id == I915_TRACE_WAIT_END || (is_ioctl && !begins);

	/* The lost events may have ended the waits and requests being watched. */
	if (event->id == I915_TRACE_LOSS && !event_get(event, FIELD(MISSED))) {
		unwatch_all(trigger);
		trigger->since_ns = NO_TIME;
	}
	trigger->since_ns = trigger->since_ns ?: event->time_ns;
	trigger->seen_ns = event->time_ns;
	check_limits(trigger, event->time_ns);
	if (trigger->watcher)
		trigger->watcher->see(trigger->watcher, event);
	if (event_get(event, FIELD(ALSO)))
		return;

	if (event->id == I915_TRACE_SUBMIT)
		*submit_of(trigger, event) = (struct trigger_submit){ request_of(event),
								      event->time_ns };
	if (event->id == I915_TRACE_RESET)
		trigger_fire(trigger, "a GPU reset");
	else if (event->id == I915_TRACE_SUBMIT && trigger->request_limit_ns &&
		 event_get(event, FIELD(JOB)) != I915_TRACE_JOB_LONG_RUNNING)
		watch(&trigger->requests, request_of(event), event);
	else if (event->id == I915_TRACE_COMPLETE || event->id == I915_TRACE_RETIRE)
		unwatch(&trigger->requests, request_of(event));
	else if (trigger->wait_limit_ns && polled_ns(trigger, event) > trigger->wait_limit_ns)
		trigger_fire(trigger, "a wait of pid %u that took over %s",
			     (uint32_t)event_get(event, FIELD(PID)),
			     phrase_duration(trigger->wait_limit_ns).text);
	else if (begins && trigger->wait_limit_ns)
		watch(&trigger->waits, event_get(event, FIELD(TID)), event);
	else if (ends && trigger->wait_limit_ns)
		end_wait(trigger, event);
}

void trigger_free(struct trigger *trigger)
{
	unwatch_all(trigger);
	if (trigger->watcher)
		trigger->watcher->free(trigger->watcher);
}
