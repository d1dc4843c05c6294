// SPDX-License-Identifier: MIT
#include "model/process_events.h"

#include "base/hash.h"
#include "base/util.h"

/* Past this, the oldest is forgotten. */
#define OWNED_MAX (1u << 20)

#define CLAIMS                                                             \
	(EVENT_BIT(SUBMIT) | EVENT_BIT(QUEUE) | EVENT_BIT(OBJECT_CREATE) | \
	 EVENT_BIT(CONTEXT_CREATE))

struct owned {
	uint64_t key;
	UT_hash_handle hh;
};

static void forget(struct process_events *events, struct owned *owned)
{
	hash_remove(events->owned, owned);
	free(owned);
}

static void set_owned(struct process_events *events, uint64_t key, bool is_owned)
{
	struct owned *owned = hash_find(events->owned, key);

	if (owned && !is_owned)
		forget(events, owned);
	if (owned || !is_owned)
		return;
	if (HASH_COUNT(events->owned) == OWNED_MAX)
		forget(events, events->owned);
	owned = xalloc(sizeof(*owned));
	owned->key = key;
	hash_add(events->owned, owned);
}

bool process_events_passes(struct process_events *events, const struct event *event)
{
	uint64_t pid = event_get(event, FIELD(PID)) ?: event_get(event, FIELD(TID)), matched;
	uint64_t key = event_get(event, FIELD(OBJ)) | event_get(event, FIELD(CONTEXT_ID)) |
		       event_get(event, FIELD(CTX));

	if (!pid)
		return key && hash_find(events->owned, key);

	if (event->id == I915_TRACE_PROCESS)
		lineage_add_event(&events->lineage, event);
	matched = process_choice_match(&events->choice, pid, event->comm) |
		  lineage_match(hash_find(events->lineage.relatives, pid), &events->choice);
	events->matched |= matched;
	if (pid != events->last_pid)
		process_list_add(&events->seen, pid, event->comm);
	events->last_pid = pid;
	if (key && (I915_TRACE_BIT(event->id) & CLAIMS))
		set_owned(events, key, matched);
	return matched;
}

void process_events_free(struct process_events *events)
{
	hash_free(events->owned, free);
	lineage_free(&events->lineage);
}
