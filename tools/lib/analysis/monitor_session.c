// SPDX-License-Identifier: MIT
#include "analysis/monitor_session.h"

#include <poll.h>
#include <stdlib.h>
#include <string.h>

#include "analysis/activity.h"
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
};

static bool is_readable(void *context, int fd)
{
	(void)context;
	return poll(&(struct pollfd){ .fd = fd, .events = POLLIN }, 1, 0) > 0;
}

/* A monitor loads nothing, so this uses the module only if it is there. */
static void open_feed(struct feed *feed, const struct gpu *gpu, bool prompt)
{
	uint64_t events = ACTIVITY_EVENTS | (prompt ? EVENT_BIT(PROMPT_COMPLETION) : 0);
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
	feed->activity = activity_new();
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

static void read_feed(struct feed *feed, struct gpu_sample *sample, bool cumulative)
{
	struct event event;
	int ret;

	sample->has_requests = sample->has_frames = false;
	sample->screen_count = 0;
	sample_note(sample, feed->note);
	if (!feed->source)
		return;

	feed->input.stopped = false;
	while ((ret = feed->source->next(feed->source, &event)) > 0)
		if (activity_add(feed->activity, &event) || event.time_ns > sample->time_ns)
			break;
	if (ret < 0)
		close_feed(feed);
	else
		activity_fill(feed->activity, sample, cumulative);
}

void session_open(struct session *session, const struct gpu *gpus, size_t count,
		  struct session_options options)
{
	*session = (struct session){ options, count,
				     .feeds = xalloc(count * sizeof(*session->feeds)) };
	for (size_t i = 0; options.requests && i < count; i++)
		open_feed(&session->feeds[i], &gpus[i], options.prompt_completion);
	session->monitor = monitor_new(gpus, count, options.cumulative, !options.no_wake);
	session->due_ns = monotonic_ns() + options.period_ns;

	/* What came while the counters were being opened belongs to no period. */
	for (size_t i = 0; i < count; i++) {
		struct gpu_sample unused = { .time_ns = monotonic_ns(), .period_ns = 1 };

		read_feed(&session->feeds[i], &unused, false);
		free(unused.processes.items);
	}
}

struct gpu_sample *session_sample(struct session *session)
{
	struct gpu_sample *samples = monitor_sample(session->monitor);
	uint64_t period_ns = session->options.period_ns;

	for (size_t i = 0; i < session->count; i++) {
		clients_sum(&samples[i]);
		read_feed(&session->feeds[i], &samples[i], session->options.cumulative);
		client_list_sort(&samples[i].processes, BY_USE);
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
