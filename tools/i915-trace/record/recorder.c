// SPDX-License-Identifier: MIT
#include "recorder.h"

#include <errno.h>
#include <inttypes.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "../child.h"
#include "../cli.h"
#include "base/error.h"
#include "base/text.h"
#include "details.h"
#include "feeds.h"
#include "output/phrase.h"

#define READ_EVERY_NS  (20 * NS_PER_MS)
#define FLUSH_EVERY_NS (250 * NS_PER_MS)

/* After a trigger, for the reset or the wait to play out; after a command, for its last requests. */
#define AFTERMATH_NS	 (500 * NS_PER_MS)
#define LAST_REQUESTS_NS (50 * NS_PER_MS)

/* For an interrupted command to write its last spans. After a second, another interrupt kills us. */
#define LAST_WORDS_NS (800 * NS_PER_MS)

struct recorder {
	const struct record_options *options;
	const struct gpu *gpu;
	const struct passwd *user;
	char *path;
	struct recording recording;
	struct event_feed events;
	struct counter_feed counters;
	struct oa_feed oa;
	struct span_feed spans;
	struct oa_stream *clock; /* NULL if nothing is on the GPU's */
	struct trigger trigger;

	struct child child;
	bool child_is_running;
	int status;
	uint64_t start_ns;
	uint64_t end_ns; /* NO_TIME until it is known */
	uint64_t flushed_ns;
};

static volatile sig_atomic_t asked_to_save;

static void on_save_signal(int number)
{
	(void)number;
	asked_to_save = 1;
}

static int correlate(struct recorder *recorder)
{
	struct oa_correlation now;
	int err;

	if (!recorder->clock)
		return 0;
	err = oa_stream_correlate(recorder->clock, &now);
	if (err)
		return err;

	if (recorder->options->with_oa)
		oa_feed_correlate(&recorder->oa, &now);
	recording_add(&recorder->recording, PART_CLOCK,
		      &(struct clock_point){ now.cpu_ns, now.ticks,
					     recorder->clock->device.timestamp_hz },
		      sizeof(struct clock_point));
	return 0;
}

static struct sentence counts(const struct recorder *recorder)
{
	struct sentence sentence = { "" };

	TEXT_APPEND(sentence.text,
		    "%s, %s: %" PRIu64 " events, %" PRIu64 " lost; %" PRIu64 " requests",
		    phrase_duration(recorder->flushed_ns - recorder->start_ns).text,
		    phrase_bytes(recorder->recording.bytes).text, recorder->events.events,
		    recorder->events.lost, recorder->events.requests);
	return sentence;
}

/* The cursor is left at the start, so that whatever the command prints takes the line over. */
static void show_progress(const struct recorder *recorder, bool is_over)
{
	if (isatty(STDERR_FILENO) && tcgetpgrp(STDERR_FILENO) == getpgrp())
		dprintf(STDERR_FILENO, "\r%.79s\033[K\r", is_over ? "" : counts(recorder).text);
}

/* The spans first, so that the events of their requests are in the file ahead of them. */
static int gather(struct recorder *recorder, bool is_last)
{
	const struct record_options *options = recorder->options;
	struct counter_feed *counters = &recorder->counters;
	uint64_t now_ns = monotonic_ns();
	int err;

	span_feed_read(&recorder->spans);
	err = event_feed_read(&recorder->events);
	if (!err && options->with_oa)
		err = oa_feed_read(&recorder->oa);

	/* A sample of a short period is mostly noise. */
	if (counters->monitor &&
	    now_ns - counters->time_ns >= options->period_ns / (is_last ? 2 : 1)) {
		counter_feed_sample(counters);
		if (options->with_oa)
			oa_feed_sample(&recorder->oa, counters);
	}

	if (is_last || now_ns - recorder->flushed_ns >= FLUSH_EVERY_NS) {
		err = err ?: correlate(recorder);
		recording_flush(&recorder->recording);
		recorder->flushed_ns = now_ns;
		show_progress(recorder, false);
	}
	return err;
}

/* The command's orphans are ours to reap. So is the command, but not here. */
static void reap_orphans(const struct recorder *recorder)
{
	siginfo_t ended = { 0 };

	while (!waitid(P_ALL, 0, &ended, WEXITED | WNOHANG | WNOWAIT) && ended.si_pid &&
	       ended.si_pid != recorder->child.pid)
		waitpid(ended.si_pid, NULL, 0);
}

static void end_by(struct recorder *recorder, uint64_t time_ns)
{
	recorder->end_ns = MIN(recorder->end_ns, time_ns);
}

static void pass_time(struct recorder *recorder)
{
	uint64_t until_ns = monotonic_ns() +
			    MIN(READ_EVERY_NS, recorder->options->period_ns ?: NO_TIME);

	if (!recorder->child_is_running) {
		if (!cli_sleep_until(until_ns, -1))
			end_by(recorder, 0);
	} else if (child_wait_until(&recorder->child, until_ns, &recorder->status)) {
		recorder->child_is_running = false;
		end_by(recorder, monotonic_ns() + LAST_REQUESTS_NS);
	} else {
		reap_orphans(recorder);
		if (cli_interrupted())
			end_by(recorder, monotonic_ns() + LAST_WORDS_NS);
	}
}

/* Whatever has become of the name since the start, that is no reason to lose it all. */
static int save(struct recorder *recorder)
{
	int fd = cli_create_file(recorder->path, recorder->options->force, recorder->user);

	if (fd < 0) {
		warning("%s", error_message());
		free(recorder->path);
		recorder->path = xasprintf("%s/i915-trace-%d.rec", temp_folder(), getpid());
		fd = cli_create_file(recorder->path, false, recorder->user);
	}
	if (fd >= 0)
		recording_save(&recorder->recording, fd);
	return MIN(fd, 0);
}

/* Returns @err, unless the saving fails too. */
static int save_if_triggered(struct recorder *recorder, int err)
{
	bool by_signal = asked_to_save || cli_interrupted();
	struct trigger *trigger = &recorder->trigger;

	if (!*trigger->reason && (by_signal || err || recorder->status > 128))
		TEXT_APPEND(trigger->reason, "%s",
			    err	      ? "an error" :
			    by_signal ? "a signal" :
					"the command's death by a signal");
	if (!*trigger->reason)
		return 0;

	recording_add_detail(&recorder->recording, "trigger", trigger->reason);
	end_by(recorder, monotonic_ns() + (by_signal ? 0 : AFTERMATH_NS));
	return save(recorder) ?: err;
}

static int follow(struct recorder *recorder)
{
	struct recording *recording = &recorder->recording;
	bool is_last = false;
	int err = 0;

	while (!err && !is_last && !recording->error) {
		pass_time(recorder);
		is_last = monotonic_ns() >= recorder->end_ns;
		err = gather(recorder, is_last);
		if (recording->window_ns)
			err = save_if_triggered(recorder, err);
	}
	return err;
}

static void summarise(const struct recorder *recorder)
{
	const struct record_options *options = recorder->options;
	struct sentence summary = counts(recorder);

	if (recorder->recording.window_ns) {
		warning("nothing triggered the flight recorder, so it saved nothing");
		return;
	}

	TEXT_APPEND(summary.text, "; %" PRIu64 " samples", recorder->counters.samples);
	if (options->with_oa)
		TEXT_APPEND(summary.text, "; %" PRIu64 " OA reports, %" PRIu64 " loss records",
			    recorder->oa.sampler.reports, recorder->oa.sampler.losses);
	if (options->with_spans)
		TEXT_APPEND(summary.text, "; %" PRIu64 " batches of spans",
			    recorder->spans.batches);
	if (recorder->events.lost)
		TEXT_APPEND(
			summary.text,
			"\nTo lose none, choose fewer with -e, or raise /sys/module/i915_trace/parameters/ring_size.");
	if (options->window_ns)
		TEXT_APPEND(summary.text, "\nOf that, %s %s before %s was saved.",
			    recorder->recording.window_was_cut ? "only a part of the" : "up to",
			    phrase_duration(options->window_ns).text, recorder->trigger.reason);
	warning("wrote %s%s\n%s\nNext: i915-trace report %s", recorder->path,
		recorder->gpu->simulated ? ", from a SIMULATED GPU" : "", summary.text,
		recorder->path);
}

/* Nothing is written until the command has started, so that a slip in its name overwrites nothing. */
static int begin(struct recorder *recorder)
{
	const struct record_options *options = recorder->options;
	struct recording *recording = &recorder->recording;
	int err;

	recorder->start_ns = recorder->counters.time_ns = monotonic_ns();
	recorder->end_ns = options->duration_ns ? recorder->start_ns + options->duration_ns :
						  NO_TIME;
	details_add(recording, options, recorder->gpu);
	recording_add_detail(recording, "events_from",
			     recorder->events.live.relay ? "tracefs" : "module");
	if (!recorder->events.live.relay)
		details_add_unavailable(recording, recorder->gpu);
	if (options->with_oa)
		recording_add_detail(recording, "oa_set", recorder->oa.sampler.set->symbol);

	err = gather(recorder, false);
	if (!err && !options->window_ns && !options->command)
		err = save(recorder);
	if (err)
		return err;
	show_progress(recorder, true);
	if (options->window_ns)
		warning("keeping the last %s of card%u for %s\nTo save it now: kill -USR1 %d",
			phrase_duration(options->window_ns).text, recorder->gpu->card,
			recorder->path, getpid());
	else
		warning("recording card%u to %s%s", recorder->gpu->card, recorder->path,
			options->command || options->duration_ns ? "" : ", until Ctrl-C");
	if (!options->command)
		return 0;

	prctl(PR_SET_CHILD_SUBREAPER, options->with_spans);
	err = child_start(&recorder->child, options->command, recorder->user);
	recorder->child_is_running = !err;
	return err ?: options->window_ns ? 0 : save(recorder);
}

static int run(struct recorder *recorder)
{
	struct recording *recording = &recorder->recording;
	int err = begin(recorder);
	bool has_begun = !err;

	err = err ?: follow(recorder);
	err = event_feed_close(&recorder->events) ?: err;
	show_progress(recorder, true);
	if (!has_begun)
		return err;

	if (!recording->window_ns)
		recording_end(recording);
	if (!recording->error && recording->fd >= 0 && close(recording->fd))
		recording->error = errno;
	if (recording->error)
		return fail(recording->error,
			    "cannot write %s: %s\nThe %s before that can be read.", recorder->path,
			    strerror(recording->error), phrase_bytes(recording->bytes).text);
	if (!err || !recording->window_ns)
		summarise(recorder);
	return err;
}

/* Opening OA makes requests, so that comes before the events. */
static int open_feeds(struct recorder *recorder)
{
	static struct oa_stream clock;
	const struct record_options *options = recorder->options;
	int err = 0;

	if (options->with_oa) {
		recorder->clock = &recorder->oa.sampler.stream;
		err = oa_feed_open(&recorder->oa, recorder->gpu);
	} else if (options->with_spans) {
		recorder->clock = &clock;
		err = oa_stream_prepare(&clock, recorder->gpu);
	}
	if (!err && options->with_spans)
		err = span_feed_open(&recorder->spans, recorder->user);
	if (!err && options->period_ns)
		recorder->counters.monitor = monitor_new(recorder->gpu, 1, false);
	return err   ?:
		       event_feed_open(&recorder->events, recorder->gpu, &options->selection,
				       options->without_module);
}

static void close_gpu_feeds(struct recorder *recorder)
{
	if (recorder->options->with_oa)
		oa_feed_close(&recorder->oa);
	else if (recorder->clock)
		oa_stream_close(recorder->clock);
	if (recorder->counters.monitor)
		monitor_free(recorder->counters.monitor);
}

int record(const struct record_options *options, const struct gpu *gpu)
{
	static struct recorder recorder;
	int err = cli_check_file(options->output, options->force, child_invoker());

	if (err)
		return err;
	recorder.options = options;
	recorder.gpu = gpu;
	recorder.user = child_invoker();
	recorder.path = xasprintf("%s", options->output);
	recorder.recording.fd = -1;
	recorder.recording.window_ns = options->window_ns ?: NO_TIME;
	recorder.events.recording = recorder.counters.recording = recorder.oa.recording =
		recorder.spans.recording = &recorder.recording;
	recorder.events.notes_outsiders = options->with_spans;
	recorder.oa.sampler = (struct oa_sampler){ options->oa_metrics, options->oa_set,
						   .period_ns = options->oa_period_ns };
	recorder.trigger = (struct trigger){ options->wait_limit_ns,
					     .request_limit_ns = options->request_limit_ns };
	if (options->window_ns) {
		recorder.events.trigger = &recorder.trigger;
		signal(SIGUSR1, on_save_signal);
	}

	err = open_feeds(&recorder) ?: run(&recorder);
	close_gpu_feeds(&recorder);

	/* However the recording has ended, the command is left to finish. */
	if (recorder.child_is_running)
		warning("%swaiting for the command to end",
			err ? "recording has failed, and is " : "");
	for (recorder.spans.recording = NULL; recorder.child_is_running; pass_time(&recorder))
		span_feed_read(&recorder.spans);

	span_feed_close(&recorder.spans);
	event_feed_free(&recorder.events);
	trigger_free(&recorder.trigger);
	recording_free(&recorder.recording);
	free(recorder.path);
	return err ?: recorder.status;
}
