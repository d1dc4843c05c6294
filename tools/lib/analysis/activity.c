// SPDX-License-Identifier: MIT
#include "analysis/activity.h"

#include <math.h>

#include "analysis/histogram.h"
#include "analysis/timeline.h"
#include "base/util.h"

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

static struct client_sample *process_of(struct gpu_sample *sample, uint32_t pid)
{
	for (size_t i = 0; i < sample->processes.count; i++)
		if (sample->processes.items[i].pid == pid)
			return &sample->processes.items[i];
	return client_list_add(&sample->processes, pid);
}

static void add_memory(struct memory *sum, const struct memory *part)
{
	for (const struct region *from = part->regions; from < part->regions + part->count;
	     from++) {
		struct region *to = memory_region(sum, from->name, strlen(from->name));

		for (int kind = 0; to && kind < MEMORY_KINDS; kind++)
			to->bytes[kind] = add_known(to->bytes[kind], from->bytes[kind]);
	}
}

void activity_sum_clients(struct gpu_sample *sample)
{
	sample->processes.count = 0;
	for (size_t i = 0; i < sample->clients.count; i++) {
		const struct client_sample *client = &sample->clients.items[i];
		struct client_sample *process = process_of(sample, client->pid);

		memcpy(process->name, client->name, sizeof(process->name));
		memcpy(process->cgroup, client->cgroup, sizeof(process->cgroup));
		/* Clients that have ended need never have existed together. */
		if (!client->has_ended)
			add_memory(&process->memory, &client->memory);
		else if (!(memory_sum(&process->memory, MEMORY_TOTAL) >
			   memory_sum(&client->memory, MEMORY_TOTAL)))
			process->memory = client->memory;
		for (int class = 0; class < ENGINE_CLASSES; ++class)
			process->busy_percent[class] = add_known(process->busy_percent[class],
								 client->busy_percent[class]);
	}
}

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
	timeline_finish(activity->timeline);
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
		process = process_of(sample, tally->process->key);
		if (!*process->name)
			memcpy(process->name, tally->process->name, sizeof(process->name));
		process->requests_per_s = (double)tally->requests * NS_PER_S /
					  (double)sample->period_ns;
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

double client_busiest(const struct client_sample *client)
{
	double most = NAN;

	for (int class = 0; class < ENGINE_CLASSES; ++class)
		most = fmax(most, client->busy_percent[class]);
	return most;
}

static int larger_first(double a, double b)
{
	return COMPARE(fmax(b, 0), fmax(a, 0));
}

static int compare(const void *first, const void *second, void *context)
{
	const struct client_sample *a = first, *b = second;
	enum client_order order = *(enum client_order *)context;
	int result = 0;

	if (order == BY_USE)
		result = larger_first(client_busiest(a), client_busiest(b)) ?:
				 larger_first(a->requests_per_s, b->requests_per_s);
	else if (order == BY_MEMORY)
		result = larger_first(memory_sum(&a->memory, MEMORY_TOTAL),
				      memory_sum(&b->memory, MEMORY_TOTAL));
	else if (order == BY_NAME)
		result = strcmp(a->name, b->name);
	return result ?: larger_first(b->pid, a->pid) ?: larger_first((double)b->id, (double)a->id);
}

void client_list_sort(struct client_list *list, enum client_order order)
{
	if (list->count)
		qsort_r(list->items, list->count, sizeof(*list->items), compare, &order);
}
