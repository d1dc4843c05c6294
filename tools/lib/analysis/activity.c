// SPDX-License-Identifier: MIT
#include "analysis/activity.h"

#include <math.h>

#include "analysis/frames/hitch_explanation.h"
#include "analysis/frames/pacing.h"
#include "analysis/histogram.h"
#include "base/text.h"
#include "model/timeline.h"
#include "monitor/clients.h"

/* A monitor runs for months, so it forgets all processes once it has met this many. */
#define REMEMBERED_MAX 4096

struct tally {
	const struct process *process;
	uint64_t requests;
	uint64_t frames; /* on the screen that has the most */
	uint64_t screen_frames[SAMPLE_SCREENS_MAX];
	struct histogram latency;
};

struct activity {
	struct processes processes;
	struct timeline *timeline;
	struct tally *tallies; /* by process index */
	size_t tally_count;
	struct pacing pacing;
	struct screen_tally {
		const struct screen *screen;
		uint64_t flips;
		uint64_t missed;
	} screens[SCREENS_MAX];
	bool lost;
	struct event mask;
};

static struct tally *tally_of(struct activity *activity, const struct process *process)
{
	activity->tallies = xextend(activity->tallies, &activity->tally_count, process->index,
				    sizeof(*activity->tallies));
	activity->tallies[process->index].process = process;
	return &activity->tallies[process->index];
}

static void on_request(void *activity, const struct request *request)
{
	if (request->process && request->submit_ns != NO_TIME &&
	    request->complete_basis != BASIS_UNKNOWN)
		histogram_add(&tally_of(activity, request->process)->latency,
			      request->complete_ns - request->submit_ns,
			      request->complete_basis == BASIS_INFERRED);
}

static void on_frame(void *context, const struct frame *frame)
{
	struct activity *activity = context;
	struct tally *tally = tally_of(activity, frame->process);
	uint64_t frames = ++tally->screen_frames[frame->screen->index % SAMPLE_SCREENS_MAX];

	tally->frames = MAX(tally->frames, frames);
	pacing_add(&activity->pacing, frame);
}

static void on_paced_frame(void *context, const struct paced_frame *paced)
{
	((struct activity *)context)->screens[paced->frame.screen->index].missed +=
		paced->screen_missed;
}

static void on_flip(void *context, const struct screen *screen, uint64_t time_ns)
{
	struct screen_tally *tally = &((struct activity *)context)->screens[screen->index];

	(void)time_ns;
	tally->screen = screen;
	tally->flips++;
}

static void start(struct activity *activity)
{
	memset(activity, 0, sizeof(*activity));
	activity->pacing.on_frame = on_paced_frame;
	activity->pacing.context = activity;
	activity->timeline = timeline_new(&activity->processes,
					  &(struct timeline_observer){ .request = on_request,
								       .context = activity,
								       .frame = on_frame,
								       .flip = on_flip });
}

static void clear_tallies(struct activity *activity)
{
	for (size_t i = 0; activity->tallies && i < activity->tally_count; i++) {
		histogram_free(&activity->tallies[i].latency);
		activity->tallies[i] = (struct tally){ 0 };
	}
	for (size_t i = 0; i < SCREENS_MAX; i++)
		activity->screens[i].flips = activity->screens[i].missed = 0;
	activity->lost = false;
}

static void stop(struct activity *activity)
{
	timeline_finish(activity->timeline, 0);
	pacing_advance(&activity->pacing, NO_TIME);
	pacing_free(&activity->pacing);
	timeline_free(activity->timeline);
	clear_tallies(activity);
	free(activity->tallies);
	processes_free(&activity->processes);
}

struct activity *activity_new(void)
{
	struct activity *activity = xalloc(sizeof(*activity));

	start(activity);
	return activity;
}

void activity_free(struct activity *activity)
{
	stop(activity);
	free(activity);
}

int activity_add(struct activity *activity, const struct event *event)
{
	const struct process *process;

	if (event->id == I915_TRACE_LOSS)
		activity->lost |= !event_has(event, FIELD(MISSED));
	else if (event->id == I915_TRACE_MASK)
		activity->mask = *event;
	else if (!(I915_TRACE_BIT(event->id) & ACTIVITY_EVENTS))
		return 0;

	process = event->id == I915_TRACE_SUBMIT ? processes_get(&activity->processes, event) :
						   NULL;
	if (process)
		tally_of(activity, process)->requests++;
	return timeline_add(activity->timeline, event, ACTIVITY_EVENTS) < 0 ? -1 : 0;
}

static double per_second(uint64_t count, const struct gpu_sample *sample)
{
	return (double)count * NS_PER_S / (double)sample->period_ns;
}

static void fill_screens(struct activity *activity, struct gpu_sample *sample)
{
	sample->has_frames = (event_get(&activity->mask, FIELD(EVENTS)) & FRAME_EVENTS) ==
			     FRAME_EVENTS;
	pacing_advance(&activity->pacing, sample->time_ns);
	for (size_t i = 0; i < SAMPLE_SCREENS_MAX; i++) {
		const struct screen_tally *tally = &activity->screens[i];
		struct screen_sample *screen = &sample->screens[sample->screen_count];

		if (!tally->screen || !sample->has_frames)
			continue;
		*screen = (struct screen_sample){
			"",
			tally->screen->refresh_ns ?
				(double)NS_PER_S / (double)tally->screen->refresh_ns :
				NAN,
			per_second(tally->flips, sample), per_second(tally->missed, sample)
		};
		TEXT_APPEND(screen->name, "%s", phrase_screen(tally->screen).text);
		sample->screen_count++;
	}
}

void activity_fill(struct activity *activity, struct gpu_sample *sample, bool cumulative)
{
	sample->has_requests = true;
	fill_screens(activity, sample);
	for (size_t i = 0; i < sample->processes.count; i++) {
		sample->processes.items[i].requests_per_s = 0;
		sample->processes.items[i].frames_per_s = sample->screen_count ? 0 : NAN;
	}

	for (const struct tally *tally = activity->tallies;
	     tally && tally < activity->tallies + activity->tally_count; tally++) {
		struct client_sample *process;

		if (!tally->process)
			continue;
		process = clients_process(sample, tally->process->pid);
		if (!*process->name)
			memcpy(process->name, tally->process->name, sizeof(process->name));
		process->requests_per_s = add_known(process->requests_per_s,
						    per_second(tally->requests, sample));
		if (sample->screen_count)
			process->frames_per_s = add_known(process->frames_per_s,
							  per_second(tally->frames, sample));
		process->latency_inferred = tally->latency.inferred;
		if (tally->latency.count)
			process->latency_p99_ns = (double)histogram_percentile(&tally->latency, 99);
	}
	if (activity->lost)
		sample_note(sample,
			    "events were lost, so requests and frames a second are too low\n"
			    "Shorten -s, or raise /sys/module/i915_trace/parameters/ring_size.");

	if (cumulative)
		return;
	clear_tallies(activity);
	if (HASH_COUNT(activity->processes.table) > REMEMBERED_MAX) {
		struct event mask = activity->mask;

		stop(activity);
		start(activity);
		activity_add(activity, &mask);
	}
}
