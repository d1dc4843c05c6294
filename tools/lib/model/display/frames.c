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

static void remove_buffer(struct timeline *timeline, struct display *display, struct buffer *buffer)
{
	if (!buffer)
		return;
	if (buffer->frame)
		discard(timeline, buffer->frame, false);
	hash_remove(display->buffers, buffer);
	free(buffer);
}

static struct buffer *get_buffer(struct timeline *timeline, const struct event *event)
{
	struct display *display = timeline->display;
	struct buffer *buffer = hash_find(display->buffers, event->value[FIELD(OBJ)]);

	if (buffer)
		return buffer;
	if (HASH_COUNT(display->buffers) == BUFFERS_MAX)
		remove_buffer(timeline, display, display->buffers);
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

/* Frames are shown or dropped in another order than they are drawn, so intervals are taken here. */
static void note_present(struct open_frame *open, const struct screen *screen, bool is_new)
{
	struct drawer *drawer = open->drawer;
	struct frame *frame = &open->frame;
	struct last_present *last;

	drawer->presents = xextend(drawer->presents, &drawer->present_count, screen->index,
				   sizeof(*last));
	last = &drawer->presents[screen->index];
	if (last->time_ns > frame->present_ns)
		return;
	if (last->time_ns && last->epoch == frame->epoch &&
	    (is_new || frame->interval_ns != NO_TIME))
		frame->interval_ns = (is_new ? 0 : frame->interval_ns) + frame->present_ns -
				     last->time_ns;
	*last = (struct last_present){ frame->present_ns, frame->epoch };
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
	if (!buffer->screen)
		return;
	if (use.ctx)
		note_present(buffer->frame, buffer->screen, drawer->drawing != buffer->frame);
	drawer->drawing = buffer->frame;
	set_carrier(drawer, 0, buffer->frame->number);
}

/* A request names its buffers in any order, so the one that it draws into may have come first. */
static void take(struct display *display, struct open_frame *open, struct use use)
{
	const struct open_frame *drawing = use.drawer->drawing;

	if (drawing && drawing->frame.ctx == use.ctx && drawing->frame.seqno == use.seqno)
		open->carrier = drawing->number;
	open->frame.compositor = use.drawer->process;
	frame_queue_hand_on(open, &use.drawer->taken);
	if (!use.drawer->is_taker)
		LL_PREPEND2(display->takers, use.drawer, next_taker);
	use.drawer->is_taker = true;
}

/* On xe, Mesa marks every use of a shared buffer as a write, and so also a compositor's. */
static void on_access(struct timeline *timeline, struct process *process, const struct event *event)
{
	struct use use = use_by(timeline, process, event);
	struct buffer *buffer = get_buffer(timeline, event);
	bool is_write = event_get(event, FIELD(WRITE));

	if (use.drawer->is_presenter && buffer->drawer && buffer->drawer != use.drawer) {
		if (buffer->frame)
			take(timeline->display, buffer->frame, use);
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

static void mark_shown(struct display *display, struct open_frame *open,
		       const struct screen *screen, uint64_t time_ns, struct open_frame **shown)
{
	struct buffer *buffer = hash_find(display->buffers, open->buffer);
	struct open_frame **newest = &open->drawer->newest_shown;

	/* A buffer on two screens stays with the one that its requests were tied to. */
	if (buffer && buffer->drawer == open->drawer && (open->frame.ctx || !buffer->screen)) {
		buffer->screen = screen;
		if (buffer->frame)
			buffer->frame->frame.screen = screen;
	}
	if (open->frame.interval_ns == NO_TIME)
		note_present(open, screen, true);
	open->frame.screen = screen;
	open->frame.shown_ns = time_ns;
	open->frame.vblank = screen->flip_vblank;
	open->frame.idle_vblanks = screen->idle_vblanks;
	frame_queue_hand_on(open, shown);
	if (!*newest || (*newest)->number < open->number)
		*newest = open;
}

static void mark_with_taken(struct display *display, struct open_frame *open,
			    const struct screen *screen, uint64_t time_ns,
			    struct open_frame **shown)
{
	struct request *request = open->drawer->taken ? frame_queue_request_of(display, open) :
							NULL;
	struct open_frame *taken, *next;

	DL_FOREACH_SAFE2(open->drawer->taken, taken, next, list_next) {
		if (taken->carrier != open->number)
			continue;
		open->drawer->is_compositor = true;
		taken->carriers_request = request_hold(request);
		mark_shown(display, taken, screen, time_ns, shown);
	}
	mark_shown(display, open, screen, time_ns, shown);
}

/* Two windows or planes of one program that change together are one frame, which the newest stands for. */
static void close_shown(struct timeline *timeline, struct open_frame **shown)
{
	struct open_frame *open, *next;

	DL_FOREACH_SAFE2(*shown, open, next, list_next) {
		struct frame *newest = &open->drawer->newest_shown->frame;

		if (newest == &open->frame)
			continue;
		if (newest->interval_ns != NO_TIME && open->frame.interval_ns != NO_TIME)
			newest->interval_ns += open->frame.interval_ns;
		frame_queue_close(timeline, open, false);
	}
	while (*shown) {
		(*shown)->drawer->newest_shown = NULL;
		frame_queue_close(timeline, *shown, true);
	}
}

static void on_flip(struct timeline *timeline, struct screen *screen, const struct event *flip)
{
	struct open_frame *open, *shown = NULL;

	screen_see(screen, flip);
	if (timeline->observer.flip)
		timeline->observer.flip(timeline->observer.context, screen, flip->time_ns);
	while ((open = screen->committed)) {
		/* An async flip comes with the time of the vblank before it. */
		uint64_t time_ns = open->is_async ? 0 : event_get(flip, FIELD(AT_NS));

		mark_with_taken(timeline->display, open, screen,
				MAX(time_ns ?: flip->time_ns, open->commit_ns), &shown);
	}
	close_shown(timeline, &shown);
}

/* Only a blocking commit is taken before the one ahead of it has flipped, so most likely we missed that flip. */
static void show_unseen(struct timeline *timeline, struct screen *screen, unsigned int plane)
{
	struct open_frame *open, *next, *shown = NULL;

	DL_FOREACH_SAFE2(screen->committed, open, next, list_next)
		if (open->plane == plane)
			mark_with_taken(timeline->display, open, screen, NO_TIME, &shown);
	close_shown(timeline, &shown);
}

static void on_commit(struct timeline *timeline, struct screen *screen, struct process *committer,
		      const struct event *event)
{
	unsigned int plane = event_get(event, FIELD(PLANE)) % SCREEN_PLANES;
	struct buffer *buffer = get_buffer(timeline, event);
	struct open_frame *open;
	struct request *request;

	if (!buffer->frame)
		find_frame(timeline, buffer, committer, event,
			   screen->planes[plane] && screen->planes[plane] != buffer->key);
	screen->planes[plane] = buffer->key;
	if (!buffer->frame)
		return;

	show_unseen(timeline, screen, plane);
	open = buffer->frame;
	open->drawer->is_presenter = open->frame.is_direct = true;
	open->frame.compositor = committer == open->drawer->process ? NULL : committer;
	open->commit_ns = event->time_ns;
	open->plane = plane;
	open->is_async = event_get(event, FIELD(ASYNC));
	if (!buffer->screen)
		set_carrier(open->drawer, 0, open->number);
	frame_queue_hand_on(open, &screen->committed);
	request = frame_queue_request_of(timeline->display, open);
	if (request)
		request->committer = committer;
}

void frames_add(struct timeline *timeline, const struct event *event)
{
	struct process *process;
	struct screen *screen;

	if (event->id == I915_TRACE_OBJECT_DESTROY) {
		if (timeline->display)
			remove_buffer(timeline, timeline->display,
				      hash_find(timeline->display->buffers,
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
	if (event->id == I915_TRACE_FLIP && screen)
		on_flip(timeline, screen, event);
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
		remove_buffer(timeline, display, display->buffers);
	for (; display->takers; display->takers = display->takers->next_taker) {
		while (display->takers->taken)
			frame_queue_close(timeline, display->takers->taken, false);
		display->takers->is_taker = false;
	}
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
	LL_FOREACH_SAFE(display->drawers, drawer, next) {
		free(drawer->presents);
		free(drawer);
	}
	free(display);
}
