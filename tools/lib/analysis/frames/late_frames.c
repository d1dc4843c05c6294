// SPDX-License-Identifier: MIT
#include "analysis/frames/late_frames.h"

#include <inttypes.h>

#include "analysis/frames/pacing.h"
#include "base/phrase.h"
#include "model/timeline.h"

/* A flight recorder runs for months, so it forgets all processes once it has met this many. */
#define REMEMBERED_MAX 4096
#define WATCHED_EVENTS (EVENT_BIT(SUBMIT) | EVENT_BIT(COMPLETE) | EVENT_BIT(RETIRE) | FRAME_EVENTS)

struct late_frames {
	struct trigger_watcher watcher;
	struct trigger *trigger;
	uint64_t limit_ns;
	struct processes processes;
	struct timeline *timeline;
	struct pacing pacing;
};

static void on_paced_frame(void *context, const struct paced_frame *paced)
{
	const struct late_frames *late = context;

	if ((paced->is_hitch || paced->missed) && paced->gap_ns > late->limit_ns)
		trigger_fire(late->trigger, "a frame of pid %" PRIu64 " that took over %s",
			     paced->frame.process->pid, phrase_duration(late->limit_ns).text);
}

static void on_frame(void *context, const struct frame *frame)
{
	pacing_add(&((struct late_frames *)context)->pacing, frame);
}

static void start(struct late_frames *late)
{
	memset(&late->pacing, 0, sizeof(late->pacing));
	late->pacing.on_frame = on_paced_frame;
	late->pacing.context = late;
	late->processes = (struct processes){ 0 };
	late->timeline =
		timeline_new(&late->processes,
			     &(struct timeline_observer){ .context = late, .frame = on_frame });
}

static void stop(struct late_frames *late)
{
	timeline_finish(late->timeline, 0);
	pacing_advance(&late->pacing, NO_TIME);
	pacing_free(&late->pacing);
	timeline_free(late->timeline);
	processes_free(&late->processes);
}

static void see(struct trigger_watcher *watcher, const struct event *event)
{
	struct late_frames *late = container_of(watcher, struct late_frames, watcher);

	if (I915_TRACE_BIT(event->id) & (WATCHED_EVENTS | EVENT_BIT(LOSS)))
		timeline_add(late->timeline, event, WATCHED_EVENTS);
}

static void check(struct trigger_watcher *watcher, uint64_t now_ns)
{
	struct late_frames *late = container_of(watcher, struct late_frames, watcher);

	pacing_advance(&late->pacing, now_ns);
	if (HASH_COUNT(late->processes.table) > REMEMBERED_MAX) {
		stop(late);
		start(late);
	}
}

static void release(struct trigger_watcher *watcher)
{
	struct late_frames *late = container_of(watcher, struct late_frames, watcher);

	stop(late);
	free(late);
}

void late_frames_watch(struct trigger *trigger, uint64_t limit_ns)
{
	struct late_frames *late = xalloc(sizeof(*late));

	late->watcher = (struct trigger_watcher){ see, check, release, LATE_FRAMES_DELAY_NS };
	late->trigger = trigger;
	late->limit_ns = limit_ns;
	start(late);
	trigger->watcher = &late->watcher;
}
