// SPDX-License-Identifier: MIT
#include "model/display/frame_queue.h"

#include "model/display/frame_path.h"
#include "model/execution/counted.h"

#define QUEUED_MAX 256
#define DUE_MAX	   4096

static void enqueue(struct open_frame *open)
{
	if (open->is_queued)
		return;
	DL_APPEND(open->drawer->frames, open);
	open->drawer->frame_count++;
	open->is_queued = true;
}

static void dequeue(struct open_frame *open)
{
	DL_DELETE(open->drawer->frames, open);
	open->drawer->frame_count--;
	open->is_queued = false;
}

static void release(struct open_frame *open)
{
	request_put(open->request);
	request_put(open->carriers_request);
	free(open);
}

void frame_queue_add_request(struct display *display, struct request *request)
{
	struct request **slot = &display->recent[display->recent_count++ % RECENT_REQUESTS];

	request_put(*slot);
	*slot = request_hold(request);
}

static uint64_t first_unclaimed(const struct display *display, const struct drawer *drawer)
{
	return MAX(drawer->next_request,
		   display->recent_count - MIN(display->recent_count, RECENT_REQUESTS));
}

/* Searches from the newest. Returns the count of recent requests if it is not among them. */
static uint64_t find_request(const struct display *display, const struct open_frame *open)
{
	uint64_t first = first_unclaimed(display, open->drawer);

	for (uint64_t i = display->recent_count; open->frame.ctx && i-- > first;) {
		const struct request *request = recent_request(display, i);

		if (request->ctx == open->frame.ctx && request->seqno == open->frame.seqno)
			return i;
	}
	return display->recent_count;
}

struct request *frame_queue_request_of(const struct display *display, const struct open_frame *open)
{
	uint64_t index = find_request(display, open);

	return index < display->recent_count ? recent_request(display, index) : NULL;
}

/* A frame has all of its program's requests since the previous frame's last. */
static void make_due(struct display *display, struct open_frame *open)
{
	uint64_t *next = &open->drawer->next_request;

	*next = open->first_request = first_unclaimed(display, open->drawer);
	open->last_request = find_request(display, open);
	if (open->last_request < display->recent_count) {
		open->request = request_hold(recent_request(display, open->last_request));
		*next = open->last_request + 1;
	}
	while (!open->request && *next < display->recent_count &&
	       recent_request(display, *next)->submit_ns < open->frame.present_ns)
		++*next;
	DL_APPEND(display->due, open);
	display->due_count++;
}

static void advance(struct display *display, struct drawer *drawer)
{
	struct open_frame *open, *next;

	DL_FOREACH_SAFE(drawer->frames, open, next) {
		if (!open->is_closed)
			break;
		dequeue(open);
		make_due(display, open);
	}
}

static void detach(struct open_frame *open)
{
	if (open->home)
		*open->home = NULL;
	if (open->list)
		DL_DELETE2(*open->list, open, list_prev, list_next);
	if (open->drawer->drawing == open)
		open->drawer->drawing = NULL;
	open->home = open->list = NULL;
}

void frame_queue_hand_on(struct open_frame *open, struct open_frame **list)
{
	detach(open);
	enqueue(open);
	DL_APPEND2(*list, open, list_prev, list_next);
	open->list = list;
}

/* Decoded video is shown in another order than it is drawn, so these may yet be shown, and then queue again. */
static void overtake_earlier(const struct open_frame *shown)
{
	struct open_frame *open, *next;

	DL_FOREACH_SAFE(shown->drawer->frames, open, next) {
		if (open == shown)
			break;
		if (open->home &&
		    (!open->frame.screen || open->frame.screen == shown->frame.screen))
			dequeue(open);
	}
}

void frame_queue_close(struct timeline *timeline, struct open_frame *open, bool is_known)
{
	struct drawer *drawer = open->drawer;

	detach(open);
	if (is_known) {
		enqueue(open);
		open->is_closed = true;
		open->closed_ns = timeline->now_ns;
		if (!open->frame.is_dropped)
			overtake_earlier(open);
	} else {
		if (open->is_queued)
			dequeue(open);
		release(open);
	}
	advance(timeline->display, drawer);
}

struct open_frame *frame_queue_add(struct timeline *timeline, struct drawer *drawer)
{
	struct open_frame *open = xalloc(sizeof(*open));

	if (drawer->frame_count >= QUEUED_MAX && drawer->frames->home) {
		dequeue(drawer->frames);
		advance(timeline->display, drawer);
	} else if (drawer->frame_count >= QUEUED_MAX) {
		frame_queue_close(timeline, drawer->frames, false);
	}

	open->frame = (struct frame){ drawer->process, .epoch = timeline->display->epoch,
				      .present_ns = timeline->now_ns, .interval_ns = NO_TIME,
				      .shown_ns = NO_TIME };
	open->number = ++timeline->display->frames;
	open->drawer = drawer;
	enqueue(open);
	return open;
}

static bool can_explain(const struct timeline *timeline, const struct open_frame *open)
{
	uint64_t end_ns = open->frame.is_dropped && open->request ? open->request->complete_ns :
								    open->closed_ns;

	return timeline->display->due_count > DUE_MAX ||
	       timeline->now_ns - open->closed_ns > SIGNAL_DELAY_MAX_NS ||
	       (end_ns != NO_TIME && counted_is_settled(timeline, end_ns));
}

void frame_queue_tell(struct timeline *timeline, bool is_forced)
{
	struct display *display = timeline->display;
	struct open_frame *open, *next;

	DL_FOREACH_SAFE(display->due, open, next) {
		if (!is_forced && !can_explain(timeline, open))
			break;
		open->frame.is_composite = open->drawer->is_compositor;
		frame_path_explain(timeline, open);
		if (open->frame.serial)
			frame_path_tell_wait(timeline, open, open->request, open->frame.done_ns,
					     false);
		if (timeline->observer.frame)
			timeline->observer.frame(timeline->observer.context, &open->frame);
		DL_DELETE(display->due, open);
		display->due_count--;
		release(open);
	}
}
