// SPDX-License-Identifier: MIT
#include "analysis/monitor_session.h"

#include <poll.h>
#include <stdlib.h>
#include <string.h>

#include "analysis/activity.h"
#include "analysis/monitor_groups.h"
#include "base/error.h"
#include "capture/stream.h"
#include "device/debugfs.h"
#include "device/proc.h"
#include "monitor/clients.h"

struct feed {
	struct input input;
	struct source *source; /* NULL without the module */
	struct activity *activity;
	const char *note;
	struct totals totals;
};

static bool is_readable(void *context, int fd)
{
	(void)context;
	return poll(&(struct pollfd){ .fd = fd, .events = POLLIN }, 1, 0) > 0;
}

/* A monitor loads nothing, so this uses the module only if it is there. */
static void open_feed(struct feed *feed, const struct gpu *gpu,
		      const struct session_options *options)
{
	uint64_t events = ACTIVITY_EVENTS |
			  (options->prompt_completion ? EVENT_BIT(PROMPT_COMPLETION) : 0);
	struct selection selection = {
		events, (I915_TRACE_ALL_EVENTS | EVENT_BIT(PROMPT_COMPLETION)) & ~events
	};
	int fd;

	if (!debugfs_has_stream(gpu))
		return;
	if (!proc_has_kernel_pids()) {
		feed->note =
			"requests and latency are missing: the module has the host's pids, and this container others\n"
			"Run this on the host, or share its pids with the container.";
		return;
	}
	fd = debugfs_open_stream(gpu, &selection);
	if (fd >= 0) {
		input_from_fd(&feed->input, fd, "i915_trace");
		if (stream_open(&feed->input, &feed->source))
			input_close(&feed->input);
	}
	if (!feed->source) {
		warning("requests and latency are missing: %s", error_message());
		return;
	}
	feed->input.wait = is_readable;
	feed->activity = activity_new(options->by == GROUP_BY_THREAD);
}

static void close_feed(struct feed *feed)
{
	if (!feed->source)
		return;
	feed->source->close(feed->source);
	input_close(&feed->input);
	activity_free(feed->activity);
	feed->source = NULL;
}

static void read_feed(struct feed *feed, struct gpu_sample *sample)
{
	struct event event;
	int ret;

	sample->has_requests = sample->has_frames = false;
	sample->screen_count = 0;
	sample->resets = sample->lost_events = 0;
	sample_note(sample, feed->note);
	if (!feed->source)
		return;

	feed->input.stopped = false;
	while ((ret = feed->source->next(feed->source, &event)) > 0)
		if (activity_add(feed->activity, &event) || event.time_ns > sample->time_ns)
			break;
	if (ret >= 0) {
		activity_fill(feed->activity, sample);
		return;
	}
	close_feed(feed);
	feed->note =
		"requests and latency are missing: the module's stream has ended, as when the GPU is unbound\n"
		"Run this again when it is back.";
	sample_note(sample, feed->note);
}

static void end_period(struct feed *feed)
{
	if (feed->source)
		activity_end_period(feed->activity);
}

static void finish_sample(const struct session *session, struct feed *feed,
			  struct gpu_sample *sample)
{
	for (size_t i = 0; i < sample->clients.count + sample->processes.count; i++) {
		struct client_sample *row =
			i < sample->clients.count ?
				&sample->clients.items[i] :
				&sample->processes.items[i - sample->clients.count];

		memcpy(row->cgroup_name, cgroup_label_of_path(row->cgroup).name,
		       sizeof(row->cgroup_name));
	}
	sample->by = session->options.by;
	if (sample->by == GROUP_BY_THREAD)
		sample_note(
			sample,
			sample->has_requests ?
				"engine use and memory are known only for a whole process, and are on the row of its first thread" :
				"threads are unknown, so each row is a whole process\nThey need root and the module: i915-trace load");
	sample_group(sample);
	client_list_sort(&sample->processes, BY_USE);

	/* A cumulative sample has everything since the start. */
	if (session->options.cumulative)
		feed->totals = (struct totals){ 0 };
	else
		end_period(feed);
	totals_add(&feed->totals, sample);
	sample->totals = &feed->totals;
}

void session_open(struct session *session, const struct gpu *gpus, size_t count,
		  struct session_options options)
{
	*session = (struct session){ options, count,
				     .feeds = xalloc(count * sizeof(*session->feeds)) };
	for (size_t i = 0; options.requests && i < count; i++)
		open_feed(&session->feeds[i], &gpus[i], &options);
	session->monitor = monitor_new(gpus, count, options.cumulative, !options.no_wake);
	if (options.requests)
		monitor_count_dma_bufs(session->monitor);
	session->due_ns = monotonic_ns() + options.period_ns;

	/* What came while the counters were being opened belongs to no period. */
	for (size_t i = 0; i < count; i++) {
		struct gpu_sample unused = { .time_ns = monotonic_ns(), .period_ns = 1 };

		read_feed(&session->feeds[i], &unused);
		end_period(&session->feeds[i]);
		free(unused.processes.items);
	}
}

struct gpu_sample *session_sample(struct session *session)
{
	struct gpu_sample *samples = monitor_sample(session->monitor);
	uint64_t period_ns = session->options.period_ns;

	for (size_t i = 0; i < session->count; i++) {
		clients_sum(&samples[i]);
		read_feed(&session->feeds[i], &samples[i]);
		finish_sample(session, &session->feeds[i], &samples[i]);
	}

	/* Keep to the beat, but never make up for a stall with a short period. */
	session->due_ns += period_ns;
	if (session->due_ns < samples->time_ns + period_ns * 9 / 10)
		session->due_ns = samples->time_ns + period_ns;
	return samples;
}

void session_tell_notes(struct session *session, const struct gpu_sample *samples)
{
	for (const struct gpu_sample *sample = samples; sample < samples + session->count;
	     sample++) {
		for (unsigned int i = 0; i < sample->note_count; i++) {
			char **told = session->told, **end = told + ARRAY_SIZE(session->told);

			while (told < end && *told && strcmp(*told, sample->notes[i]) != 0)
				told++;
			if (told < end && !*told) {
				*told = xasprintf("%s", sample->notes[i]);
				warning("%s", *told);
			}
		}
	}
}

void session_close(struct session *session)
{
	for (size_t i = 0; i < session->count; i++)
		close_feed(&session->feeds[i]);
	for (size_t i = 0; i < ARRAY_SIZE(session->told); i++)
		free(session->told[i]);
	monitor_free(session->monitor);
	free(session->feeds);
}
