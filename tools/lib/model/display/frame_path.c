// SPDX-License-Identifier: MIT
#include "model/display/frame_path.h"

#include "model/critical_path.h"

static uint64_t time_between(uint64_t begin_ns, uint64_t end_ns)
{
	return excess(end_ns, begin_ns);
}

static void offer(struct rival *longest, const struct process *process, uint64_t time_ns)
{
	if (process == longest->process)
		longest->time_ns += time_ns;
	else if (time_ns > longest->time_ns)
		*longest = (struct rival){ process, time_ns };
}

static struct wait wait_for(struct timeline *timeline, const struct request *request,
			    uint64_t begin_ns, uint64_t end_ns)
{
	struct wait wait = { .begin_ns = begin_ns, .end_ns = end_ns };

	critical_path_explain(timeline, &wait, request, true);
	return wait;
}

/* A dependency on the program's own work, on another engine, is a part of the frame like any other. */
static void add_wait(struct frame *frame, const struct wait *wait, uint64_t last_shown_ns)
{
	uint64_t *parts_ns = frame->parts_ns,
		 submit_ns = wait->begin_ns + wait->chain->unsubmitted_ns;
	uint64_t known_ns = frame_gpu_ns(parts_ns);

	parts_ns[FRAME_SUBMISSION] += time_between(MAX(wait->begin_ns, last_shown_ns), submit_ns);
	parts_ns[FRAME_EXECUTION] += time_or_zero(wait->own_earlier_ns);
	for (const struct link *link = wait->chain; link < wait->chain + wait->chain_length;
	     link++) {
		if (link == wait->chain || link->process == frame->process) {
			parts_ns[FRAME_EXECUTION] += time_or_zero(link->running_ns);
			parts_ns[FRAME_QUEUE] += time_or_zero(link->others_ns);
			offer(&frame->rival, link->rival, link->rival_ns);
		} else {
			parts_ns[FRAME_DEPENDENCY] += link->time_ns;
			offer(&frame->producer, link->process, link->time_ns);
		}
	}
	known_ns = frame_gpu_ns(parts_ns) - known_ns;
	parts_ns[FRAME_UNEXPLAINED] += time_between(submit_ns + known_ns, wait->end_ns);
}

static void add_run(struct frame *frame, const struct request *request)
{
	frame->begin_ns = MIN(frame->begin_ns, request->submit_ns);
	frame->basis = MIN(frame->basis, request->run_basis);
	frame->busy_ns += request->run_ns;
	if (request->start_basis) {
		frame->start_ns = MIN(frame->start_ns, request->start_ns);
		frame->basis = MIN(frame->basis, request->start_basis);
	}
}

/* A request that ends after the frame is done ran beside it, and is no part of it. */
static void add_requests(struct timeline *timeline, struct open_frame *open)
{
	struct frame *frame = &open->frame;
	uint64_t from_ns = open->drawer->done_ns;

	frame->busy_ns = 0;
	for (uint64_t i = open->first_request; i <= open->last_request; i++) {
		const struct request *request = i == open->last_request ?
							open->request :
							recent_request(timeline->display, i);
		uint64_t until_ns;

		if (!request || request->process != frame->process ||
		    (request != open->request && request->complete_ns > open->request->complete_ns))
			continue;
		add_run(frame, request);
		from_ns = from_ns ?: request->submit_ns;
		until_ns = MIN(request->complete_ns, frame->done_ns);
		if (from_ns < until_ns) {
			struct wait wait = wait_for(timeline, request, from_ns, until_ns);

			add_wait(frame, &wait, open->drawer->shown_ns);
			from_ns = until_ns;
		}
	}

	if (!frame->basis)
		frame->start_ns = frame->busy_ns = NO_TIME;
	frame->basis = frame->basis == BASIS_MEASURED &&
				       open->request->complete_basis == BASIS_MEASURED ?
			       BASIS_MEASURED :
			       BASIS_INFERRED;
}

static void add_aftermath(struct timeline *timeline, struct open_frame *open, uint64_t ready_ns)
{
	struct frame *frame = &open->frame;

	/* A program that commits its own frames is not done with one until it has. */
	if (open->commit_ns && !frame->compositor) {
		frame->parts_ns[FRAME_SUBMISSION] += time_between(
			MAX(frame->serial ? ready_ns : 0, open->drawer->shown_ns), open->commit_ns);
		ready_ns = MAX(ready_ns, open->commit_ns);
	}
	frame->parts_ns[FRAME_AFTER] = time_between(ready_ns, frame->shown_ns);

	if (open->carriers_request && ready_ns < frame->shown_ns) {
		struct wait wait = wait_for(timeline, open->carriers_request, ready_ns,
					    frame->shown_ns);

		frame->compositing_ns = time_or_zero(wait.running_ns) +
					time_or_zero(wait.own_earlier_ns);
		frame->compositors_rival = wait.rivals[0];
	}
}

void frame_path_explain(struct timeline *timeline, struct open_frame *open)
{
	const struct request *request = open->request;
	struct drawer *drawer = open->drawer;
	struct frame *frame = &open->frame;

	if (drawer->epoch != frame->epoch)
		drawer->done_ns = drawer->shown_ns = 0;
	drawer->epoch = frame->epoch;
	frame->start_ns = frame->done_ns = frame->busy_ns = NO_TIME;
	frame->begin_ns = frame->present_ns;
	frame->basis = BASIS_MEASURED;

	/* A fence that nobody waits for is signalled late, but a frame on the screen is done. */
	if (request && MIN(request->complete_ns, frame->shown_ns) != NO_TIME) {
		frame->serial = request->serial;
		frame->engine = request->engine;
		frame->begin_ns = frame->present_ns = MIN(request->submit_ns, frame->shown_ns);
		frame->done_ns = MAX(MIN(request->complete_ns, frame->shown_ns), frame->present_ns);
		add_requests(timeline, open);
		drawer->done_ns = MAX(drawer->done_ns, frame->done_ns);
	} else if (!open->commit_ns || frame->compositor) {
		frame->parts_ns[FRAME_SUBMISSION] = time_between(drawer->shown_ns,
								 frame->present_ns);
	}

	if (frame->shown_ns != NO_TIME) {
		add_aftermath(timeline, open, frame->serial ? frame->done_ns : frame->present_ns);
		if (!drawer->shown_ns)
			frame->parts_ns[FRAME_SUBMISSION] = 0;
		drawer->shown_ns = frame->shown_ns;
	}
}

void frame_path_tell_wait(struct timeline *timeline, const struct open_frame *open,
			  const struct request *request, uint64_t end_ns, bool is_unfinished)
{
	struct wait wait;

	if (!timeline->observer.wait || !open->commit_ns || open->commit_ns >= end_ns)
		return;
	wait = wait_for(timeline, request, open->commit_ns, end_ns);
	wait.process = open->drawer->process;
	wait.via = I915_TRACE_VIA_FLIP;
	wait.unfinished = is_unfinished;
	wait.outcome = is_unfinished ? 0 : I915_TRACE_SIGNALLED;
	timeline->observer.wait(timeline->observer.context, &wait);
}
