// SPDX-License-Identifier: MIT
/*
 * Neither driver says which buffers an eviction takes. It takes them in the task that needs the
 * room, so they are those that this process unbinds or moves before it does anything else.
 */
#include "analysis/memory/pressure.h"

#include <inttypes.h>

#include "base/text.h"

/* An eviction may wait for the GPU before it takes its first buffer, but not for longer than this. */
#define SILENCE_NS    (500 * NS_PER_MS)
#define EVICTIONS_MAX 4096
#define ROWS_LISTED   50

const struct column pressure_columns[] = {
	{ "time_ns", .page_heading = "", .link_length = "stall_ns" },
	{ "explanation", .page_heading = "" },
	{ 0 },
};

struct episode {
	uint64_t key; /* the pid */
	uint32_t id; /* of the event that began it, or 0 once it is over */
	uint64_t last_ns;
	UT_hash_handle hh;
};

struct eviction {
	uint64_t key;
	uint32_t id;
	const struct process *cause;
	const struct process *victim; /* NULL for the driver's buffers, and for those not known */
	uint64_t first_ns;
	uint64_t buffers;
	uint64_t bytes;
	uint64_t stall_ns; /* of @cause */
	uint64_t returns; /* of buffers that were needed again */
	UT_hash_handle hh;
};

static struct eviction *eviction_of(struct pressure *pressure, const struct episode *episode,
				    const struct process *cause, const struct process *victim)
{
	uint64_t key = (uint64_t)episode->id << 48 | (uint64_t)cause->index << 24 |
		       (victim ? victim->index + 1 : 0);
	struct eviction *eviction = hash_find(pressure->evictions, key);

	if (eviction || HASH_COUNT(pressure->evictions) == EVICTIONS_MAX)
		return eviction;
	eviction = xalloc(sizeof(*eviction));
	*eviction = (struct eviction){ key, episode->id, cause, victim,
				       .first_ns = episode->last_ns };
	hash_add(pressure->evictions, eviction);
	return eviction;
}

/* A shared buffer is its creator's, or else its oldest holder's. */
static const struct process *victim_of(const struct held_buffer *buffer)
{
	const struct process *victim = NULL;

	for (const struct hold *hold = buffer ? buffer->holds : NULL; hold;
	     hold = hold->next_of_buffer)
		victim = victim && victim == buffer->creator ? victim : hold->account->process;
	return victim ?: buffer ? buffer->creator : NULL;
}

static void add_victim(struct pressure *pressure, struct episode *episode,
		       struct held_buffer *buffer, const struct event *event,
		       const struct process *cause)
{
	struct eviction *eviction = eviction_of(pressure, episode, cause, victim_of(buffer));

	if (eviction) {
		eviction->stall_ns += event->time_ns - episode->last_ns;
		/* One buffer may be bound in several places. */
		if (!buffer || buffer->eviction != eviction) {
			eviction->buffers++;
			eviction->bytes += buffer ? buffer->size :
						    event_get(event, FIELD(PAGES)) * 4096;
		}
	}
	if (buffer)
		buffer->eviction = eviction;
	episode->last_ns = event->time_ns;
}

static void begin(struct pressure *pressure, struct episode *episode, const struct event *event,
		  const struct process *process)
{
	if (!episode) {
		episode = xalloc(sizeof(*episode));
		episode->key = process->pid;
		hash_add(pressure->episodes, episode);
	}
	episode->id = event->id;
	episode->last_ns = event->time_ns;
}

static bool moves_out(const struct event *event)
{
	return event->id == I915_TRACE_OBJECT_UNBIND ||
	       (event->id == I915_TRACE_OBJECT_MOVE &&
		event_get(event, FIELD(TO_REGION)) < event_get(event, FIELD(FROM_REGION)));
}

void pressure_add(struct pressure *pressure, struct ledger *ledger, const struct event *event,
		  const struct process *process)
{
	struct episode *episode = process ? hash_find(pressure->episodes, process->pid) : NULL;
	struct held_buffer *buffer;

	if (!process || !scope_passes_time(ledger->scope, event->time_ns))
		return;
	if (event->id == I915_TRACE_EVICT || event->id == I915_TRACE_SHRINK) {
		begin(pressure, episode, event, process);
		return;
	}
	if (!pressure->episodes)
		return;

	buffer = hash_find(ledger->buffers, event_get(event, FIELD(OBJ)));
	if (episode && (!moves_out(event) || event->time_ns - episode->last_ns > SILENCE_NS))
		episode->id = 0;
	if (episode && episode->id) {
		add_victim(pressure, episode, buffer, event, process);
	} else if (buffer && buffer->eviction && !moves_out(event) &&
		   (event->id == I915_TRACE_OBJECT_BIND || event->id == I915_TRACE_OBJECT_MOVE)) {
		buffer->eviction->returns++;
		buffer->eviction = NULL;
	}
}

void pressure_add_submit(struct pressure *pressure, uint64_t pid)
{
	struct episode *episode = hash_find(pressure->episodes, pid);

	if (episode)
		episode->id = 0;
}

static void describe_eviction(struct figure *row, const struct eviction *eviction)
{
	bool is_shrink = eviction->id == I915_TRACE_SHRINK;
	struct sentence sentence = { "" };

	figure_process(row, eviction->victim);
	figure_text(row, "kind", is_shrink ? "shrink" : "evict");
	figure_process(figure_group(row, "for"), eviction->cause);
	figure_number(row, "time_ns", eviction->first_ns, BASIS_MEASURED);
	figure_number(row, "buffers", eviction->buffers, BASIS_INFERRED);
	figure_number(row, "bytes", eviction->bytes, BASIS_INFERRED);
	figure_number(row, "stall_ns", eviction->stall_ns, BASIS_INFERRED);
	figure_number(row, "brought_back", eviction->returns,
		      eviction->victim ? BASIS_INFERRED : BASIS_UNKNOWN);

	TEXT_APPEND(sentence.text,
		    "%s had %" PRIu64 " buffer%s (%s) %s for %s, which stalled for %s",
		    eviction->victim ? phrase_process(eviction->victim).text :
				       "The driver, or an unknown owner,",
		    eviction->buffers, eviction->buffers == 1 ? "" : "s",
		    phrase_bytes(eviction->bytes).text, is_shrink ? "shrunk" : "evicted",
		    eviction->cause == eviction->victim ? "itself" :
							  phrase_process(eviction->cause).text,
		    phrase_duration(eviction->stall_ns).text);
	if (eviction->returns)
		TEXT_APPEND(sentence.text, "; %" PRIu64 " had to be brought back",
			    eviction->returns);
	TEXT_APPEND(sentence.text, " (inferred).");
	figure_text(row, "explanation", sentence.text);
}

static int by_bytes(const struct eviction *a, const struct eviction *b)
{
	return COMPARE(b->bytes, a->bytes);
}

void pressure_describe(struct pressure *pressure, const struct scope *scope, struct figure *list)
{
	size_t count = 0;

	HASH_SORT(pressure->evictions, by_bytes);
	for (const struct eviction *eviction = pressure->evictions; eviction && count < ROWS_LISTED;
	     eviction = eviction->hh.next) {
		if (!report_filter_passes_process(scope->filter, eviction->victim) &&
		    !report_filter_passes_process(scope->filter, eviction->cause))
			continue;
		describe_eviction(figure_group(list, NULL), eviction);
		count++;
	}
}

void pressure_free(struct pressure *pressure)
{
	hash_free(pressure->episodes, free);
	hash_free(pressure->evictions, free);
}
