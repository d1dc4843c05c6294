// SPDX-License-Identifier: MIT
/* Execution as measured by the "in" and "out" events. The context at the front of the queue is running. */
#include "model/execution/methods.h"

/* The driver coalesces requests, so an "in" stands for its context's earlier ones too. */
static struct request *oldest_in_front(const struct engine *engine)
{
	struct request *front = engine->queue ? engine->queue->request : NULL;

	for (int steps = 0; front && steps < SHARERS_MAX && front != front->context->requests &&
			    !is_complete(front->prev);
	     steps++)
		front = front->prev;
	return front;
}

/* The front context has got as far as the end of @request. */
static void measure_completion(struct timeline *timeline, struct request *request)
{
	struct request *sharer = request->engine->execution->running(request->engine);
	struct sharers sharers;

	sharers.count = 0;
	for (; sharer && seqno_before(sharer->seqno, request->seqno); sharer = sharer->next)
		if (!is_complete(sharer))
			share_with(&sharers, sharer);
	share_with(&sharers, request);
	queue_give_out(timeline, request->engine, &sharers);
}

static bool is_in_front(const struct request *request)
{
	const struct slot *front = request->engine->queue;

	return front && front->request->context == request->context;
}

static void complete(struct timeline *timeline, struct request *request)
{
	if (is_in_front(request))
		measure_completion(timeline, request);
}

/* Coalesced requests have one "out", for the last of them. */
void in_out_leave(struct timeline *timeline, struct request *request, bool completed)
{
	struct engine *engine = request->engine;
	struct slot *last = queue_find(engine, request), *slot, *next, *end;
	bool was_running = is_in_front(request);

	timeline->omissions.outs++;
	if (!last) {
		timeline->omissions.stray_outs += engine->has_paired_out && !timeline->gaps;
		/* It came in before the capture began. */
		if (!engine->has_paired_out && !timeline->gaps) {
			engine->since_ns = MAX(timeline->first_ns, engine->given_ns);
			queue_give_out(timeline, engine, &(struct sharers){ { request }, 1 });
			request->start_basis = request->run_basis = BASIS_UNKNOWN;
		}
		return;
	}

	if (was_running && completed)
		measure_completion(timeline, request);
	else if (was_running || completed)
		queue_give_to_running(timeline, engine);

	for (slot = engine->queue, end = last->next; slot != end; slot = next) {
		next = slot->next;
		timeline->omissions.stray_outs += completed &&
						  slot->request->context != request->context;
		if (completed || slot->request->context == request->context) {
			slot->request->left_ns = timeline->now_ns;
			queue_remove(engine, slot);
		}
	}
	request->has_own_out = engine->has_paired_out = true;
	if (was_running && !completed && !is_in_front(request))
		request->preemptions++;
}

const struct execution in_out_execution = { oldest_in_front, queue_add, complete,
					    queue_give_whole };
