// SPDX-License-Identifier: MIT
#include "analysis/activity.h"

#include <math.h>

#include "analysis/frames/hitch_explanation.h"
#include "analysis/frames/pacing.h"
#include "analysis/histogram.h"
#include "base/text.h"
#include "device/sysfs.h"
#include "model/timeline.h"
#include "monitor/clients.h"

/* A monitor runs for months, so it forgets all processes once it has met this many. */
#define REMEMBERED_MAX 4096

struct tally {
	uint64_t key;
	const struct process *process;
	uint32_t tid;
	struct request_counts counts;
	uint64_t frames; /* on the screen that has the most */
	uint64_t screen_frames[SAMPLE_SCREENS_MAX];
	struct histogram latency;
	UT_hash_handle hh;
};

struct activity {
	struct processes processes;
	struct timeline *timeline;
	bool by_thread;
	struct tally *tallies;
	struct pacing pacing;
	struct screen_tally {
		const struct screen *screen;
		uint64_t flips;
		uint64_t missed;
	} screens[SCREENS_MAX];
	bool lost;
	uint64_t lost_events;
	uint64_t resets;
	struct event mask;
};

static struct tally *tally_of(struct activity *activity, const struct process *process,
			      uint32_t tid)
{
	uint64_t key = (uint64_t)process->index << 32 | (activity->by_thread ? tid : 0);
	struct tally *tally = hash_find(activity->tallies, key);

	if (!tally) {
		tally = xalloc(sizeof(*tally));
		*tally = (struct tally){ key, process, .tid = (uint32_t)key };
		hash_add(activity->tallies, tally);
	}
	return tally;
}

static void on_request(void *activity, const struct request *request)
{
	static const uint64_t bounds_ms[LATENCY_BUCKETS - 1] = { LATENCY_BOUNDS_MS };
	bool is_inferred = request->complete_basis == BASIS_INFERRED;
	uint64_t latency_ns = request->complete_ns - request->submit_ns;
	struct tally *tally;
	size_t bucket = 0;

	if (!request->process || request->job || request->submit_ns == NO_TIME ||
	    !request->complete_basis)
		return;
	tally = tally_of(activity, request->process, request->tid);
	histogram_add(&tally->latency, latency_ns, is_inferred);
	while (bucket < ARRAY_SIZE(bounds_ms) && latency_ns > bounds_ms[bucket] * NS_PER_MS)
		bucket++;
	tally->counts.latencies[is_inferred].buckets[bucket]++;
	tally->counts.latencies[is_inferred].sum_ns += latency_ns;
}

static void on_reset(void *context, const struct request *request, uint64_t time_ns)
{
	struct activity *activity = context;

	(void)time_ns;
	activity->resets += request->guilty;
	if (request->guilty && request->process)
		tally_of(activity, request->process, request->tid)->counts.resets++;
}

static void on_frame(void *context, const struct frame *frame)
{
	struct activity *activity = context;
	struct tally *tally = tally_of(activity, frame->process, 0);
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

static void start(struct activity *activity, bool by_thread)
{
	memset(activity, 0, sizeof(*activity));
	activity->by_thread = by_thread;
	activity->processes.has_own_names = true;
	activity->pacing.on_frame = on_paced_frame;
	activity->pacing.context = activity;
	activity->timeline = timeline_new(&activity->processes,
					  &(struct timeline_observer){ .request = on_request,
								       .reset = on_reset,
								       .context = activity,
								       .frame = on_frame,
								       .flip = on_flip });
}

static void free_tally(struct tally *tally)
{
	histogram_free(&tally->latency);
	free(tally);
}

static void clear_tallies(struct activity *activity)
{
	hash_free(activity->tallies, free_tally);
	for (size_t i = 0; i < SCREENS_MAX; i++)
		activity->screens[i].flips = activity->screens[i].missed = 0;
	activity->lost = false;
	activity->lost_events = activity->resets = 0;
}

static void stop(struct activity *activity)
{
	timeline_finish(activity->timeline, 0);
	pacing_advance(&activity->pacing, NO_TIME);
	pacing_free(&activity->pacing);
	timeline_free(activity->timeline);
	clear_tallies(activity);
	processes_free(&activity->processes);
}

struct activity *activity_new(bool by_thread)
{
	struct activity *activity = xalloc(sizeof(*activity));

	start(activity, by_thread);
	return activity;
}

void activity_free(struct activity *activity)
{
	stop(activity);
	free(activity);
}

/* Polling misses a short process, so its cgroup is looked up by the id that its event has. */
static void add_lineage(struct activity *activity, const struct event *event)
{
	struct cgroup *cgroup;

	processes_add_lineage(&activity->processes, event);
	cgroup = hash_find(activity->processes.lineage.cgroups, event_get(event, FIELD(CGROUP)));
	if (cgroup && !*cgroup->label.path)
		cgroup->label = cgroup_label_of_id(cgroup->key, event_get(event, FIELD(PID)));
}

int activity_add(struct activity *activity, const struct event *event)
{
	const struct process *process;

	activity->lost_events += event_get(event, FIELD(LOST));
	if (event->id == I915_TRACE_PROCESS)
		add_lineage(activity, event);
	else if (event->id == I915_TRACE_LOSS)
		activity->lost |= !event_has(event, FIELD(MISSED));
	else if (event->id == I915_TRACE_MASK)
		activity->mask = *event;
	else if (!(I915_TRACE_BIT(event->id) & ACTIVITY_EVENTS))
		return 0;

	process = event->id == I915_TRACE_SUBMIT ? processes_get(&activity->processes, event) :
						   NULL;
	if (process && !event_get(event, FIELD(JOB)))
		tally_of(activity, process, event_get(event, FIELD(TID)))->counts.requests++;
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

static struct client_sample *row_of(struct gpu_sample *sample, const struct tally *tally)
{
	const struct cgroup *cgroup = process_cgroup(tally->process);
	struct client_sample *row = clients_process(sample, tally->process->pid), process;

	if (!*row->name)
		memcpy(row->name, tally->process->name, sizeof(row->name));
	if (!*row->cgroup && cgroup)
		memcpy(row->cgroup, cgroup->label.path, sizeof(row->cgroup));
	if (!tally->tid)
		return row;

	process = *row;
	row = client_list_add(&sample->processes, process.pid);
	row->tid = tally->tid;
	memcpy(row->cgroup, process.cgroup, sizeof(row->cgroup));
	if (!sysfs_read(path_of("/proc/%u/comm", tally->tid), row->name, sizeof(row->name)))
		memcpy(row->name, process.name, sizeof(row->name));
	return row;
}

void activity_fill(struct activity *activity, struct gpu_sample *sample)
{
	sample->has_requests = true;
	sample->resets = activity->resets;
	sample->lost_events = activity->lost_events;
	fill_screens(activity, sample);
	for (size_t i = 0; i < sample->processes.count; i++) {
		sample->processes.items[i].requests_per_s = 0;
		sample->processes.items[i].frames_per_s = sample->screen_count ? 0 : NAN;
	}

	for (const struct tally *tally = activity->tallies; tally; tally = tally->hh.next) {
		struct client_sample *process = row_of(sample, tally);

		request_counts_add(&process->counts, &tally->counts);
		process->latency = &tally->latency;
		process->requests_per_s = add_known(process->requests_per_s,
						    per_second(tally->counts.requests, sample));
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
}

void activity_end_period(struct activity *activity)
{
	clear_tallies(activity);
	if (HASH_COUNT(activity->processes.table) > REMEMBERED_MAX) {
		struct event mask = activity->mask;

		stop(activity);
		start(activity, activity->by_thread);
		activity_add(activity, &mask);
	}
}
