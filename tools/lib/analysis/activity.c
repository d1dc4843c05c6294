// SPDX-License-Identifier: MIT
#include "analysis/activity.h"

#include <math.h>

#include "analysis/histogram.h"
#include "base/util.h"
#include "model/timeline.h"
#include "monitor/clients.h"

/* A monitor runs for months, so it forgets all processes once it has met this many. */
#define REMEMBERED_MAX 4096

struct tally {
	const struct process *process;
	uint64_t requests;
	struct histogram latency;
};

struct activity {
	struct processes processes;
	struct timeline *timeline;
	struct tally *tallies; /* by process index */
	size_t tally_count;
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

static void start(struct activity *activity)
{
	*activity = (struct activity){ 0 };
	activity->timeline = timeline_new(&activity->processes,
					  &(struct timeline_observer){ .request = on_request,
								       .context = activity });
}

static void clear_tallies(struct activity *activity)
{
	for (size_t i = 0; activity->tallies && i < activity->tally_count; i++) {
		histogram_free(&activity->tallies[i].latency);
		activity->tallies[i] = (struct tally){ 0 };
	}
	activity->lost = false;
}

static void stop(struct activity *activity)
{
	timeline_finish(activity->timeline, 0);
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

void activity_fill(struct activity *activity, struct gpu_sample *sample, bool cumulative)
{
	sample->has_requests = true;
	for (size_t i = 0; i < sample->processes.count; i++)
		sample->processes.items[i].requests_per_s = 0;

	for (const struct tally *tally = activity->tallies;
	     tally && tally < activity->tallies + activity->tally_count; tally++) {
		struct client_sample *process;

		if (!tally->process)
			continue;
		process = clients_process(sample, tally->process->pid);
		if (!*process->name)
			memcpy(process->name, tally->process->name, sizeof(process->name));
		process->requests_per_s =
			add_known(process->requests_per_s,
				  (double)tally->requests * NS_PER_S / (double)sample->period_ns);
		process->latency_inferred = tally->latency.inferred;
		if (tally->latency.count)
			process->latency_p99_ns = (double)histogram_percentile(&tally->latency, 99);
	}
	if (activity->lost)
		sample_note(sample,
			    "events were lost, so requests a second are too low\n"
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
