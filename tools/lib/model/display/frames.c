// SPDX-License-Identifier: MIT
#include "model/display/frames.h"

#include "model/dependencies.h"
#include "model/display/frame_path.h"
#include "model/display/screens.h"
#include "model/fences.h"

/* The oldest is forgotten past this. */
#define BUFFERS_MAX 16384

struct use {
	struct drawer *drawer;
	uint32_t ctx;
	uint32_t seqno;
	uint64_t time_ns;
};

struct buffer {
	uint64_t key; /* its id */
	struct drawer *drawer;
	const struct screen *screen; /* where it was last shown, or NULL */
	struct open_frame *frame; /* that it holds, until that is taken or committed */
	struct use doubted; /* a later write that was taken for a compositor's read */
	UT_hash_handle hh;
};

/* The frames that a compositor took for a frame that is never shown will be in its next. */
static void set_carrier(struct drawer *compositor, uint64_t from, uint64_t to)
{
	for (struct open_frame *open = compositor->taken; open; open = open->list_next)
		if (open->carrier == from)
			open->carrier = to;
}

static void discard(struct timeline *timeline, struct open_frame *open, bool is_dropped)
{
	set_carrier(open->drawer, open->number, 0);
	open->frame.is_dropped = is_dropped;
	frame_queue_close(timeline, open, is_dropped);
}

static void remove_buffer(struct timeline *timeline, struct buffer *buffer)
{
	if (!buffer)
		return;
	if (buffer->frame)
		discard(timeline, buffer->frame, false);
	hash_remove(timeline->display->buffers, buffer);
	free(buffer);
}

static struct buffer *get_buffer(struct timeline *timeline, const struct event *event)
{
	struct display *display = timeline->display;
	struct buffer *buffer = hash_find(display->buffers, event->value[FIELD(OBJ)]);

	if (buffer)
		return buffer;
	if (HASH_COUNT(display->buffers) == BUFFERS_MAX)
		remove_buffer(timeline, display->buffers);
	buffer = xalloc(sizeof(*buffer));
	buffer->key = event->value[FIELD(OBJ)];
	hash_add(display->buffers, buffer);
	return buffer;
}

static struct event fence_of(const struct event *event, uint32_t ctx, uint32_t seqno)
{
	struct event fence = { event->time_ns, .device = event->device };

	event_set(&fence, FIELD(CTX), ctx);
	event_set(&fence, FIELD(SEQNO), seqno);
	return fence;
}

static struct request *find_named(struct timeline *timeline, const struct event *event)
{
	struct event fence = fence_of(event, event_get(event, FIELD(ON_CTX)),
				      event_get(event, FIELD(ON_SEQNO)));

	if (!event_has(event, FIELD(ON_CTX)))
		return NULL;
	return fences_find(timeline, &fence) ?: dependencies_find_finished(timeline, &fence);
}

/* A drawer's requests are kept from now on. On xe, the one that this event names has come already. */
static struct use use_by(struct timeline *timeline, struct process *process,
			 const struct event *event)
{
	struct display *display = timeline->display;

	if (!process->drawer) {
		struct request *request = find_named(timeline, event);

		process->drawer = xalloc(sizeof(*process->drawer));
		*process->drawer = (struct drawer){ process,
						    .next_request = display->recent_count };
		LL_PREPEND(display->drawers, process->drawer);
		if (request && request->process == process && request->submit_ns != NO_TIME)
			frame_queue_add_request(display, request);
	}
	return (struct use){ process->drawer, event_get(event, FIELD(ON_CTX)),
			     event_get(event, FIELD(ON_SEQNO)), event->time_ns };
}

/* Writes to one buffer are one frame, until its program turns to another of a screen's buffers. */
static void draw(struct timeline *timeline, struct buffer *buffer, struct use use)
{
	struct drawer *drawer = use.drawer;

	if (buffer->frame && buffer->frame != drawer->drawing)
		discard(timeline, buffer->frame, buffer->screen && buffer->drawer == drawer);
	if (buffer->drawer != drawer)
		buffer->screen = NULL;
	if (!buffer->frame) {
		buffer->frame = frame_queue_add(timeline, drawer);
		buffer->frame->home = &buffer->frame;
	}
	buffer->drawer = drawer;
	buffer->doubted.drawer = NULL;
	buffer->frame->frame.screen = buffer->screen;
	buffer->frame->frame.ctx = use.ctx;
	buffer->frame->frame.seqno = use.seqno;
	buffer->frame->frame.present_ns = use.time_ns;
	buffer->frame->buffer = buffer->key;
	if (buffer->screen)
		drawer->drawing = buffer->frame;
	set_carrier(drawer, 0, buffer->frame->number);
}

/* A request names its buffers in any order, so the one that it draws into may have come first. */
static void take(struct buffer *buffer, struct use use)
{
	struct open_frame *open = buffer->frame, *newest = use.drawer->frames;

	newest = newest ? newest->prev : NULL;
	if (newest && newest->home && newest->frame.ctx == use.ctx &&
	    newest->frame.seqno == use.seqno)
		open->carrier = newest->number;
	open->frame.compositor = use.drawer->process;
	frame_queue_hand_on(open, &use.drawer->taken);
}

/* On xe, Mesa marks every use of a shared buffer as a write, and so also a compositor's. */
static void on_access(struct timeline *timeline, struct process *process, const struct event *event)
{
	struct use use = use_by(timeline, process, event);
	struct buffer *buffer = get_buffer(timeline, event);
	bool is_write = event_get(event, FIELD(WRITE));

	if (use.drawer->is_presenter && buffer->drawer && buffer->drawer != use.drawer) {
		if (buffer->frame)
			take(buffer, use);
		if (is_write)
			buffer->doubted = use;
	} else if (is_write) {
		draw(timeline, buffer, use);
	}
}

/* For a committed buffer that no request was seen to write. @is_new: it replaces another on its plane. */
static void find_frame(struct timeline *timeline, struct buffer *buffer, struct process *committer,
		       const struct event *event, bool is_new)
{
	const struct request *request = is_new ? find_named(timeline, event) : NULL;

	if (buffer->doubted.drawer) {
		draw(timeline, buffer, buffer->doubted);
	} else if (request && request->process) {
		draw(timeline, buffer, use_by(timeline, request->process, event));
	} else if (is_new && (!buffer->drawer || buffer->drawer->process == committer)) {
		struct use use = use_by(timeline, committer, event);

		use.ctx = use.seqno = 0;
		draw(timeline, buffer, use);
	}
}

/* With no @flip, the frame was shown at a time that we did not see. */
static void show_one(struct timeline *timeline, struct open_frame *open,
		     const struct screen *screen, const struct event *flip, uint64_t time_ns)
{
	struct display *display = timeline->display;
	struct buffer *buffer = hash_find(display->buffers, open->buffer);
	/* Two windows or planes of one program that change together are one frame. */
	bool is_first = !flip || open->drawer->last_flip != display->flips;

	if (buffer && buffer->drawer == open->drawer) {
		buffer->screen = screen;
		if (buffer->frame)
			buffer->frame->frame.screen = screen;
	}
	open->drawer->last_flip = flip ? display->flips : 0;
	open->frame.screen = screen;
	open->frame.shown_ns = time_ns;
	open->frame.vblank = screen->flip_vblank;
	open->frame.idle_vblanks = screen->idle_vblanks;
	frame_queue_close(timeline, open, is_first);
}

static void show(struct timeline *timeline, struct open_frame *open, const struct screen *screen,
		 const struct event *flip)
{
	struct request *request = open->drawer->taken ?
					  frame_queue_request_of(timeline->display, open) :
					  NULL;
	uint64_t time_ns = NO_TIME;
	struct open_frame *taken, *next;

	/* An async flip comes with the time of the vblank before it. */
	if (flip)
		time_ns = MAX(open->is_async		    ? flip->time_ns :
			      event_get(flip, FIELD(AT_NS)) ?:
							      flip->time_ns,
			      open->commit_ns);
	DL_FOREACH_SAFE2(open->drawer->taken, taken, next, list_next) {
		if (taken->carrier != open->number)
			continue;
		open->drawer->is_compositor = true;
		taken->carriers_request = request_hold(request);
		show_one(timeline, taken, screen, flip, time_ns);
	}
	show_one(timeline, open, screen, flip, time_ns);
}

static void on_commit(struct timeline *timeline, struct screen *screen, struct process *committer,
		      const struct event *event)
{
	unsigned int plane = event_get(event, FIELD(PLANE)) % SCREEN_PLANES;
	struct buffer *buffer = get_buffer(timeline, event);
	struct open_frame *open, *next;
	struct request *request;

	if (!buffer->frame)
		find_frame(timeline, buffer, committer, event,
			   screen->planes[plane] && screen->planes[plane] != buffer->key);
	screen->planes[plane] = buffer->key;
	if (!buffer->frame)
		return;

	/* The kernel takes no second commit before the first has flipped, so we missed that flip. */
	DL_FOREACH_SAFE2(screen->committed, open, next, list_next)
		if (open->plane == plane)
			show(timeline, open, screen, NULL);

	open = buffer->frame;
	open->drawer->is_presenter = open->frame.is_direct = true;
	open->frame.compositor = committer == open->drawer->process ? NULL : committer;
	open->commit_ns = event->time_ns;
	open->plane = plane;
	open->is_async = event_get(event, FIELD(ASYNC));
	frame_queue_hand_on(open, &screen->committed);
	request = frame_queue_request_of(timeline->display, open);
	if (request)
		request->is_committed = true;
}

void frames_add(struct timeline *timeline, const struct event *event)
{
	struct process *process;
	struct screen *screen;

	if (event->id == I915_TRACE_OBJECT_DESTROY) {
		if (timeline->display)
			remove_buffer(timeline, hash_find(timeline->display->buffers,
							  event_get(event, FIELD(OBJ))));
		return;
	}

	timeline->display = timeline->display ?: xalloc(sizeof(*timeline->display));
	process = processes_get(timeline->processes, event);
	screen = event->id == I915_TRACE_ACCESS ? NULL : screens_get(timeline->display, event);
	if (event->id == I915_TRACE_ACCESS && process)
		on_access(timeline, process, event);
	if (event->id == I915_TRACE_COMMIT && process && screen)
		on_commit(timeline, screen, process, event);
	if (event->id == I915_TRACE_VBLANK && screen)
		screen_see(screen, event);
	if (event->id == I915_TRACE_FLIP && screen) {
		screen_see(screen, event);
		timeline->display->flips++;
		if (timeline->observer.flip)
			timeline->observer.flip(timeline->observer.context, screen, event->time_ns);
		while (screen->committed)
			show(timeline, screen->committed, screen, event);
	}
}

static void abandon_commit(struct timeline *timeline, struct open_frame *open, bool is_end)
{
	const struct request *request = frame_queue_request_of(timeline->display, open);

	if (request && is_end)
		frame_path_tell_wait(timeline, open, request,
				     MIN(request->complete_ns, timeline->now_ns),
				     !is_complete(request));
	frame_queue_close(timeline, open, false);
}

void frames_break(struct timeline *timeline, bool is_end)
{
	struct display *display = timeline->display;

	if (!display)
		return;
	for (unsigned int i = 0; i < display->screen_count; i++) {
		while (display->screens[i]->committed)
			abandon_commit(timeline, display->screens[i]->committed, is_end);
		screen_forget(display->screens[i]);
	}
	while (display->buffers)
		remove_buffer(timeline, display->buffers);
	for (struct drawer *drawer = display->drawers; drawer; drawer = drawer->next)
		while (drawer->taken)
			frame_queue_close(timeline, drawer->taken, false);
	frame_queue_tell(timeline, true);
	display->epoch++;
}

void frames_free(struct timeline *timeline)
{
	struct display *display = timeline->display;
	struct drawer *drawer, *next;

	if (!display)
		return;
	for (size_t i = 0; i < RECENT_REQUESTS; i++)
		request_put(display->recent[i]);
	for (unsigned int i = 0; i < display->screen_count; i++)
		free(display->screens[i]);
	LL_FOREACH_SAFE(display->drawers, drawer, next)
		free(drawer);
	free(display);
}
