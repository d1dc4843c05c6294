// SPDX-License-Identifier: MIT
#include "model/dependencies.h"

/* A thread runs soon after the fence that woke it, so its request is among the newest. */
#define SEARCH_MAX 4096

static bool is_met(const struct dependency *dependency)
{
	return dependency->request && is_complete(dependency->request);
}

/* Of two fences on one context, only the later matters. */
void dependencies_add(struct timeline *timeline, struct request *request,
		      struct dependency dependency)
{
	struct dependency *slot = NULL;

	for (unsigned int i = 0; i < request->dependency_count; i++)
		if (request->dependencies[i].ctx == dependency.ctx)
			slot = &request->dependencies[i];
	if (slot && !seqno_before(slot->seqno, dependency.seqno))
		return;
	if (!slot && request->dependency_count == DEPENDENCIES_MAX) {
		timeline->omissions.dependencies++;
		return;
	}

	if (!slot) {
		request->dependencies = xappend(request->dependencies, request->dependency_count,
						sizeof(*slot));
		slot = &request->dependencies[request->dependency_count++];
	} else {
		request_put(slot->request);
	}
	*slot = dependency;
	request_hold(slot->request);
}

void dependencies_inherit(struct timeline *timeline, struct request *request)
{
	struct request *previous = request == request->context->requests ? NULL : request->prev;

	for (unsigned int i = 0;
	     previous && !is_complete(previous) && i < previous->dependency_count; i++) {
		const struct dependency *dependency = &previous->dependencies[i];

		if (dependency->request ? !is_met(dependency) : previous->ready_ns == NO_TIME) {
			dependencies_add(timeline, request,
					 (struct dependency){ previous, .ctx = previous->ctx,
							      .seqno = previous->seqno });
			return;
		}
	}
}

/* A completion may have been lost in a gap. On its own engine, a request simply queues behind. */
uint64_t dependencies_met_ns(const struct timeline *timeline, const struct request *request)
{
	uint64_t met_ns = 0;

	for (unsigned int i = 0; i < request->dependency_count; i++) {
		const struct request *other = request->dependencies[i].request;

		if (other && other->engine != request->engine &&
		    (is_complete(other) || (other->gaps == timeline->gaps && !other->is_finished)))
			met_ns = MAX(met_ns, other->complete_ns);
	}
	return met_ns;
}

/* This is what bounds memory: a chain of references ends at a request that has left the list. */
static void drop_oldest(struct timeline *timeline)
{
	struct request *request = timeline->finished;

	DL_DELETE(timeline->finished, request);
	timeline->finished_count--;
	for (unsigned int i = 0; i < request->dependency_count; i++)
		request_put(request->dependencies[i].request);
	free(request->dependencies);
	request->dependencies = NULL;
	request->dependency_count = 0;
	request_put(request);
}

void dependencies_keep_finished(struct timeline *timeline, struct request *request)
{
	if (!request->dependencies && !(timeline->captured & LATE_NAMING_EVENTS))
		return;
	request->references++;
	DL_APPEND(timeline->finished, request);
	if (++timeline->finished_count > FINISHED_MAX)
		drop_oldest(timeline);
}

struct request *dependencies_find_finished(const struct timeline *timeline,
					   const struct event *event)
{
	struct request *request = timeline->finished;

	for (unsigned int i = 0; i < MIN(timeline->finished_count, SEARCH_MAX); i++) {
		request = request->prev;
		if (request->ctx == event_get(event, FIELD(CTX)) &&
		    request->seqno == event_get(event, FIELD(SEQNO)))
			return request;
	}
	return NULL;
}

void dependencies_free(struct timeline *timeline)
{
	while (timeline->finished)
		drop_oldest(timeline);
}
