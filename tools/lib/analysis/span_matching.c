// SPDX-License-Identifier: MIT
#include "analysis/span_matching.h"

#include <stdlib.h>

/* The two clocks are read a little apart. */
#define EXCESS_MAX_NS NS_PER_MS

/* Without prompt completion, a request may be seen to end a second late. */
#define LATENESS_NS (2 * NS_PER_S)

#define REQUESTS_MAX   (1u << 20)
#define SEARCH_MAX     1024
#define OUTSIDERS_MAX  65536
#define HELD_BYTES_MAX ((size_t)128 << 20)

struct outsider {
	uint64_t key;
	UT_hash_handle hh;
};

struct held_batch {
	struct held_batch *prev, *next;
	size_t size;
	struct span_batch batch;
	struct span spans[];
};

void ties_exclude(struct ties *ties, uint64_t pid)
{
	struct outsider *outsider;

	if (hash_find(ties->outsiders, pid) || HASH_COUNT(ties->outsiders) == OUTSIDERS_MAX)
		return;
	outsider = xalloc(sizeof(*outsider));
	outsider->key = pid;
	hash_add(ties->outsiders, outsider);
}

void ties_add_request(struct ties *ties, const struct request *request)
{
	size_t place;

	if (request->submit_ns == NO_TIME || request->complete_ns == NO_TIME || !request->process ||
	    hash_find(ties->outsiders, request->process->pid))
		return;

	if (ties->count == REQUESTS_MAX) {
		ties->count /= 2;
		memcpy(ties->requests, ties->requests + ties->count,
		       ties->count * sizeof(*ties->requests));
	}
	ties->requests = xextend(ties->requests, &ties->capacity, ties->count,
				 sizeof(*ties->requests));
	for (place = ties->count++; place && ties->count - place < SEARCH_MAX &&
				    ties->requests[place - 1].complete_ns > request->complete_ns;
	     place--)
		ties->requests[place] = ties->requests[place - 1];
	ties->requests[place] = (struct tie){ request->serial,	      request->submit_ns,
					      request->complete_ns,   request->engine,
					      request->process,	      request->ctx,
					      .seqno = request->seqno };
}

void ties_add_batch(struct ties *ties, const struct span_batch *batch)
{
	size_t size = sizeof(struct held_batch) + batch->count * sizeof(*batch->spans);
	struct held_batch *held;
	char *text;

	for (size_t i = 0; i < batch->count; i++)
		size += strlen(batch->spans[i].name) + 1 + params_size(batch->spans[i].params);
	held = xalloc(size);
	held->size = size;
	held->batch = *batch;
	held->batch.spans = held->spans;

	text = (char *)&held->spans[batch->count];
	for (size_t i = 0; i < batch->count; i++) {
		const struct span *span = &batch->spans[i];

		held->spans[i] = *span;
		held->spans[i].name = text;
		held->spans[i].params = text = stpcpy(text, span->name) + 1;
		text = mempcpy(text, span->params, params_size(span->params));
	}
	DL_APPEND(ties->held, held);
	ties->held_bytes += size;
	ties_advance(ties, 0);
}

uint64_t tie_excess_ns(const struct tie *tie, const struct span_batch *batch)
{
	return MAX(MAX(tie->submit_ns, batch->begin_ns) - batch->begin_ns,
		   batch->end_ns - MIN(tie->complete_ns, batch->end_ns));
}

/* libi915span names the kind of engine. Mesa does not, but traces no video. */
static bool may_have_run(const struct tie *tie, const char *engine)
{
	char name[ENGINE_NAME_SIZE];

	if (tie->is_taken || !tie->engine->id)
		return !tie->is_taken;
	engine_name(name, tie->engine->id);
	if (engine_is_virtual(tie->engine->id))
		return true;
	return engine ? !strncmp(name, engine, strlen(engine)) : *name != 'v';
}

static const char *batch_param(const struct span_batch *batch, const char *key)
{
	for (size_t i = 0; i < batch->count; i++)
		if (!strcmp(batch->spans[i].name, "batch"))
			return param_find(batch->spans[i].params, key);
	return NULL;
}

static struct tie *find(const struct ties *ties, const struct span_batch *batch)
{
	const char *engine = batch_param(batch, "engine"), *pid = batch_param(batch, "pid");
	uint64_t wanted = pid ? strtoull(pid, NULL, 10) : 0, least_doubt = UINT64_MAX;
	size_t low = 0, high = ties->count;
	struct tie *best = NULL;

	while (low < high) {
		size_t middle = low + (high - low) / 2;

		if (ties->requests[middle].complete_ns + EXCESS_MAX_NS < batch->end_ns)
			low = middle + 1;
		else
			high = middle;
	}

	/* In a container a process does not know its pid as we do, so that is only a preference. */
	for (size_t i = low; i < MIN(ties->count, low + SEARCH_MAX) && least_doubt; i++) {
		struct tie *tie = &ties->requests[i];
		uint64_t excess_ns = tie_excess_ns(tie, batch);
		uint64_t doubt = excess_ns +
				 (wanted && tie->process->pid != wanted ? 2 * EXCESS_MAX_NS : 0);

		if (excess_ns <= EXCESS_MAX_NS && doubt < least_doubt &&
		    may_have_run(tie, engine)) {
			least_doubt = doubt;
			best = tie;
		}
	}
	return best;
}

void ties_advance(struct ties *ties, uint64_t now_ns)
{
	while (ties->held &&
	       (now_ns == NO_TIME || ties->held->batch.end_ns + LATENESS_NS < now_ns ||
		ties->held_bytes > HELD_BYTES_MAX)) {
		struct held_batch *held = ties->held;
		struct tie *tie = find(ties, &held->batch);

		if (tie)
			tie->is_taken = true;
		ties->tied(ties->context, &held->batch, tie);
		ties->held_bytes -= held->size;
		DL_DELETE(ties->held, held);
		free(held);
	}
}

/* Call ties_advance() with NO_TIME first. */
void ties_free(struct ties *ties)
{
	hash_free(ties->outsiders, free);
	free(ties->requests);
}
