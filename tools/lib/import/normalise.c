// SPDX-License-Identifier: MIT
#include "import/normalise.h"

#include "base/hash.h"
#include "base/util.h"

#define HISTORIES_MAX  256
#define RECENT_GLOBALS 1024

/* Until 2019 an engine's interrupt named a request only by its global seqno. */
struct global {
	uint64_t global;
	uint64_t notified_ns; /* 0 if no notify has been seen */
	bool is_on_engine;
	uint32_t ctx;
	uint32_t seqno;
};

struct engine_history {
	uint64_t key; /* the device and the engine */
	bool has_outs;
	uint64_t completions; /* the normaliser's count at its last "in" */
	bool filled_later_port; /* the last "in" was to a port above 0, with no "out" since */
	struct global globals[RECENT_GLOBALS];
	UT_hash_handle hh;
};

/* Returns NULL beyond HISTORIES_MAX engines. The model rejects such a capture anyway. */
static struct engine_history *history_of(struct normaliser *normaliser, const struct event *event)
{
	uint64_t key = (uint64_t)event->device << 32 | event_get(event, FIELD(ENGINE));
	struct engine_history *history = hash_find(normaliser->engines, key);

	if (!history && HASH_COUNT(normaliser->engines) < HISTORIES_MAX) {
		history = xalloc(sizeof(*history));
		history->key = key;
		hash_add(normaliser->engines, history);
	}
	return history;
}

/* Adds ctx and seqno to a notify, and copies the notify's time to the request's retire event. */
static void join_notify(struct engine_history *history, struct event *event, uint64_t number)
{
	struct global *global = &history->globals[number % RECENT_GLOBALS];

	if (global->global != number)
		*global = (struct global){ .global = number };

	if (event->id == I915_TRACE_NOTIFY) {
		global->notified_ns = event->time_ns;
		if (global->is_on_engine) {
			event_set(event, FIELD(CTX), global->ctx);
			event_set(event, FIELD(SEQNO), global->seqno);
		}
	} else if (event->id == I915_TRACE_IN || event->id == I915_TRACE_HANDOVER) {
		global->is_on_engine = true;
		global->ctx = event_get(event, FIELD(CTX));
		global->seqno = event_get(event, FIELD(SEQNO));
	} else if (event->id == I915_TRACE_OUT) {
		global->is_on_engine = false;
	} else if (event->id == I915_TRACE_RETIRE && global->notified_ns) {
		event_set(event, FIELD(FINISHED_NS), global->notified_ns);
	}
}

/* The driver traces "in" for the highest port first, but port 0 runs first. */
static void order_ports(const struct normaliser *normaliser, struct engine_history *history,
			struct event *event)
{
	bool is_later_port = event_get(event, FIELD(PORT));

	/* With no "out", only a completion shows that something has left. */
	history->has_outs |= event->id == I915_TRACE_OUT;
	history->filled_later_port &= history->has_outs ||
				      history->completions == normaliser->completions;
	history->completions = normaliser->completions;
	if (event->id == I915_TRACE_IN && !is_later_port && history->filled_later_port)
		event_set(event, FIELD(OVERTAKES), true);
	history->filled_later_port = event->id == I915_TRACE_IN && is_later_port;
}

void normalise(struct normaliser *normaliser, struct event *event)
{
	bool uses_port = event->id == I915_TRACE_IN || event->id == I915_TRACE_OUT;
	uint32_t engine = event_get(event, FIELD(ENGINE));
	struct engine_history *history;
	/* Before there were contexts, every seqno was global. */
	uint64_t global = event_has(event, FIELD(CTX)) || event->id == I915_TRACE_NOTIFY ?
				  event_get(event, FIELD(GLOBAL)) :
				  event_get(event, FIELD(SEQNO));

	/* In kernels of 2017, a ctx had a separate seqno sequence on each ring. */
	if (I915_TRACE_ENGINE_CLASS(engine) == ENGINE_CLASS_RING)
		event_set(event, FIELD(QUEUE_ID), engine);
	/* In kernels without preemption, a request left an engine only when complete. */
	if (event->id == I915_TRACE_OUT && !event_has(event, FIELD(COMPLETED)))
		event_set(event, FIELD(COMPLETED), true);

	normaliser->completions += event->id == I915_TRACE_COMPLETE ||
				   event->id == I915_TRACE_NOTIFY;
	history = uses_port || global ? history_of(normaliser, event) : NULL;
	if (history && uses_port)
		order_ports(normaliser, history, event);
	if (history && global)
		join_notify(history, event, global);
}

void normaliser_free(struct normaliser *normaliser)
{
	hash_free(normaliser->engines, free);
}
