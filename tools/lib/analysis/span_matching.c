// SPDX-License-Identifier: MIT
#include "analysis/span_matching.h"

#include <stdlib.h>

/* The two clocks are read a little apart. */
#define EXCESS_MAX_NS NS_PER_MS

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

void span_matcher_exclude(struct span_matcher *matcher, uint64_t pid)
{
	struct outsider *outsider;

	if (hash_find(matcher->outsiders, pid) || HASH_COUNT(matcher->outsiders) == OUTSIDERS_MAX)
		return;
	outsider = xalloc(sizeof(*outsider));
	outsider->key = pid;
	hash_add(matcher->outsiders, outsider);
}

void span_matcher_add_request(struct span_matcher *matcher, const struct request *request)
{
	size_t place;

	if (request->submit_ns == NO_TIME || request->complete_ns == NO_TIME || !request->process ||
	    hash_find(matcher->outsiders, request->process->pid))
		return;

	if (matcher->count == REQUESTS_MAX) {
		matcher->count /= 2;
		memcpy(matcher->requests, matcher->requests + matcher->count,
		       matcher->count * sizeof(*matcher->requests));
	}
	matcher->requests = xextend(matcher->requests, &matcher->capacity, matcher->count,
				    sizeof(*matcher->requests));
	for (place = matcher->count++;
	     place && matcher->count - place < SEARCH_MAX &&
	     matcher->requests[place - 1].complete_ns > request->complete_ns;
	     place--)
		matcher->requests[place] = matcher->requests[place - 1];
	matcher->requests[place] = (struct span_match){ request->serial,	request->submit_ns,
							request->complete_ns,	request->engine,
							request->process,	request->ctx,
							.seqno = request->seqno };
}

void span_matcher_add_batch(struct span_matcher *matcher, const struct span_batch *batch)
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
	DL_APPEND(matcher->held, held);
	matcher->held_bytes += size;
	span_matcher_advance(matcher, 0);
}

uint64_t span_match_excess_ns(const struct span_match *match, const struct span_batch *batch)
{
	return MAX(MAX(match->submit_ns, batch->begin_ns) - batch->begin_ns,
		   batch->end_ns - MIN(match->complete_ns, batch->end_ns));
}

/* libi915span names the kind of engine. Mesa does not, but traces no video. */
static bool may_have_run(const struct span_match *match, const char *engine)
{
	char name[ENGINE_NAME_SIZE];

	if (match->is_taken || !match->engine->id)
		return !match->is_taken;
	engine_name(name, match->engine->id);
	if (engine_is_virtual(match->engine->id))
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

static struct span_match *find(const struct span_matcher *matcher, const struct span_batch *batch)
{
	const char *engine = batch_param(batch, "engine"), *pid = batch_param(batch, "pid");
	uint64_t wanted = pid ? strtoull(pid, NULL, 10) : 0, least_doubt = UINT64_MAX;
	size_t low = 0, high = matcher->count;
	struct span_match *best = NULL;

	while (low < high) {
		size_t middle = low + (high - low) / 2;

		if (matcher->requests[middle].complete_ns + EXCESS_MAX_NS < batch->end_ns)
			low = middle + 1;
		else
			high = middle;
	}

	/* In a container a process does not know its pid as we do, so that is only a preference. */
	for (size_t i = low; i < MIN(matcher->count, low + SEARCH_MAX) && least_doubt; i++) {
		struct span_match *match = &matcher->requests[i];
		uint64_t excess_ns = span_match_excess_ns(match, batch);
		uint64_t doubt = excess_ns +
				 (wanted && match->process->pid != wanted ? 2 * EXCESS_MAX_NS : 0);

		if (excess_ns <= EXCESS_MAX_NS && doubt < least_doubt &&
		    may_have_run(match, engine)) {
			least_doubt = doubt;
			best = match;
		}
	}
	return best;
}

void span_matcher_advance(struct span_matcher *matcher, uint64_t now_ns)
{
	while (matcher->held &&
	       (now_ns == NO_TIME || matcher->held->batch.end_ns + SIGNAL_DELAY_MAX_NS < now_ns ||
		matcher->held_bytes > HELD_BYTES_MAX)) {
		struct held_batch *held = matcher->held;
		struct span_match *match = find(matcher, &held->batch);

		if (match)
			match->is_taken = true;
		matcher->on_match(matcher->context, &held->batch, match);
		matcher->held_bytes -= held->size;
		DL_DELETE(matcher->held, held);
		free(held);
	}
}

/* Call span_matcher_advance() with NO_TIME first. */
void span_matcher_free(struct span_matcher *matcher)
{
	hash_free(matcher->outsiders, free);
	free(matcher->requests);
}
