// SPDX-License-Identifier: MIT
#include "recorder.h"

#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "../cli.h"
#include "base/error.h"
#include "base/phrase.h"
#include "base/text.h"
#include "details.h"
#include "device/proc.h"
#include "flight.h"
#include "spans/span_clock.h"

#define READ_EVERY_NS (20 * NS_PER_MS)

/* Recording continues this long after the command exits. */
#define LAST_REQUESTS_NS (50 * NS_PER_MS)

/* Time for an interrupted command's last spans. Under 1 s, when a second interrupt can kill us. */
#define LAST_WORDS_NS (800 * NS_PER_MS)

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

/* Leave the cursor at the start of the line, so that the command's output overwrites it. */
static void show_progress(const struct recorder *recorder, bool is_over)
{
	if (isatty(STDERR_FILENO) && tcgetpgrp(STDERR_FILENO) == getpgrp())
		dprintf(STDERR_FILENO, "\r%.79s\033[K\r", is_over ? "" : counts(recorder).text);
}

/* Read spans before events, so that the events of their requests precede them in the file. */
static int gather(struct recorder *recorder, bool is_last)
{
	const struct record_options *options = recorder->options;
	struct counter_feed *counters = &recorder->counters;
	uint64_t now_ns = monotonic_ns(), last_ns = recorder->events.last_ns;
	int err;

	span_feed_read(&recorder->spans);
	err = event_feed_read(&recorder->events);
	recorder->is_quiet = recorder->events.last_ns == last_ns;
	/* The next sample then covers the whole rest, or means would be of the busy times alone. */
	if (!recorder->is_quiet || !recorder->recording.window_ns)
		recorder->is_resting = false;
	if (!err && options->with_oa)
		err = oa_feed_read(&recorder->oa);

	/* A sample of a short period is mostly noise. */
	if (counters->monitor && !recorder->is_resting &&
	    now_ns >= counters->time_ns + options->period_ns / (is_last ? 2 : 1)) {
		counter_feed_sample(counters);
		if (options->with_oa)
			oa_feed_sample(&recorder->oa, counters);
	}

	/* This is slow. A sample after it would extend the recording past its last events. */
	if (!err && (recorder->events.last_mask & LIFE_EVENTS) == LIFE_EVENTS)
		buffer_feed_read(&recorder->buffers, is_last);

	if (is_last || now_ns - recorder->flushed_ns >= FLUSH_EVERY_NS) {
		err = err ?: correlate(recorder);
		recording_flush(&recorder->recording);
		recorder->flushed_ns = now_ns;
		show_progress(recorder, false);
	}
	return err;
}

static void pass_time(struct recorder *recorder)
{
	uint64_t until_ns = monotonic_ns() +
			    MIN(READ_EVERY_NS, recorder->options->period_ns ?: NO_TIME);

	if (flight_may_rest(recorder)) {
		flight_rest(recorder);
	} else if (!command_is_active(&recorder->command)) {
		if (!cli_sleep_until(until_ns, -1))
			recorder_end_by(recorder, 0);
	} else if (command_wait_until(&recorder->command, until_ns)) {
		recorder_end_by(recorder, monotonic_ns() + LAST_REQUESTS_NS);
	} else if (cli_interrupted()) {
		recorder_end_by(recorder, monotonic_ns() + LAST_WORDS_NS);
	}
}

static void tell_of_launcher(const struct recorder *recorder)
{
	const struct recorded_command *command = &recorder->command;

	if (!recorder->options->command || command->is_running || cli_interrupted())
		return;
	if (command->orphans && !recorder->options->follows)
		warning("the command has ended, but %u of the processes that it started have not\n"
			"If it is a launcher, add --follow to record until they end.",
			command->orphans);
	else if (!recorder->events.events && !command->status)
		warning("the command did not use this GPU\n"
			"If it passed its work to a program that was running already, record with no command.");
}

static void summarise(const struct recorder *recorder)
{
	const struct record_options *options = recorder->options;
	struct sentence summary = counts(recorder);

	if (options->job)
		return;
	tell_of_launcher(recorder);
	if (recorder->recording.window_ns) {
		if (!recorder->series)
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
	if (recorder->armed_ns != recorder->start_ns)
		TEXT_APPEND(summary.text,
			    "\nThe size is this file's. The rest is since the start.");
	if (recorder->events.missed)
		TEXT_APPEND(summary.text,
			    "\nOf those lost, %" PRIu64
			    " were missed, as the kernel skips a kprobe inside another.",
			    recorder->events.missed);
	if (recorder->events.lost > recorder->events.missed)
		TEXT_APPEND(summary.text, "\nTo lose none, choose fewer with -e%s.",
			    recorder->events.live.helper ? "" : OR_RAISE_RING_SIZE);
	if (options->window_ns)
		TEXT_APPEND(summary.text, "\nOf that, %s %s before %s was saved.",
			    recorder->recording.window_was_cut ? "only a part of the" : "up to",
			    phrase_duration(options->window_ns).text, recorder->trigger.reason);
	warning("wrote %s%s\n%s\nNext: i915-trace report %s", recorder->destination.path,
		recorder->gpu->simulated ? ", from a SIMULATED GPU" : "", summary.text,
		recorder->destination.path);
}

/* Write nothing until the command has started, so that a mistyped command overwrites nothing. */
static int begin(struct recorder *recorder)
{
	const struct record_options *options = recorder->options;
	int err;

	/* The flight recorder would drop the first inventory, on which the others build. */
	if (!recorder->events.live.helper && !options->window_ns)
		recorder->buffers.gpu = recorder->gpu;

	/* Discard what accumulated while the feeds were being opened. */
	if (options->with_oa)
		oa_feed_restart(&recorder->oa);
	counter_feed_restart(&recorder->counters);
	recorder->start_ns = recorder->armed_ns = recorder->counters.time_ns;
	recorder->end_ns = options->duration_ns ? recorder->start_ns + options->duration_ns :
						  NO_TIME;
	details_add_heading(recorder);
	if (!options->window_ns)
		details_add_number(&recorder->recording, "began_ns", recorder->start_ns);

	err = gather(recorder, false);
	if (!err && !options->window_ns && !options->command)
		err = destination_save(&recorder->destination);
	if (err)
		return err;
	show_progress(recorder, true);
	if (options->window_ns)
		flight_announce(recorder);
	else if (!options->job)
		warning("recording card%u to %s%s", recorder->gpu->card, recorder->destination.path,
			options->command || options->duration_ns ? "" : ", until Ctrl-C");
	if (!options->command)
		return 0;

	recorder->command.helpers = !!recorder->events.live.helper;
	err = command_start(&recorder->command, options->command, recorder->destination.owner);
	return err ?: options->window_ns ? 0 : destination_save(&recorder->destination);
}

/* May run twice: the second time adds the exit status of a command that outlived the recording. */
static int end_file(struct recorder *recorder)
{
	struct recording *recording = &recorder->recording;

	if (recording->window_ns)
		return 0;
	if (recorder->options->command && !recorder->command.is_running)
		details_add_number(recording, "exit_status", recorder->command.status);
	recording_end(recording);
	/* Some file systems report a failed write only at close(). */
	if (!recording->error && close(dup(recording->fd)))
		recording->error = errno;
	destination_rescue(&recorder->destination);

	return !recording->error ?
		       0 :
		       fail(recording->error,
			    "cannot write %s: %s\nThe first %s were written, and can be read.",
			    recorder->destination.path, strerror(recording->error),
			    phrase_bytes(recording->bytes).text);
}

/* The module says why an event has gone only while somebody wants it. */
static void add_unavailable_events(struct recorder *recorder)
{
	if (recorder->events.mask_changed)
		details_add_unavailable(&recorder->recording, recorder->gpu);
	recorder->events.mask_changed = false;
}

/* @err is that of the capture. */
static int finish_file(struct recorder *recorder, uint64_t ended_ns, int err)
{
	struct recording *recording = &recorder->recording;
	int write_err;

	details_add_number(recording, "ended_ns", ended_ns);
	if (recorder->events.has_reset && !recording->window_ns)
		hang_feed_add(&recorder->hangs, recording, recorder->gpu);
	write_err = end_file(recorder);
	show_progress(recorder, true);
	if (!write_err && (!err || !recording->window_ns))
		summarise(recorder);
	if (!write_err && recorder->series && !recording->window_ns)
		write_err = series_add(recorder->series, recorder->destination.path);
	return write_err ?: err;
}

static int next_file(struct recorder *recorder)
{
	uint64_t ended_ns = MAX(recorder->events.last_ns, recorder->trigger.checked_ns);
	int err;

	add_unavailable_events(recorder);
	err = finish_file(recorder, ended_ns, 0);
	flight_arm_again(recorder, ended_ns);
	if (err)
		return err;

	free(recorder->destination.path);
	recorder->destination.path = series_next_path(recorder->series);
	flight_announce(recorder);
	return 0;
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
		/* No more frames will come to judge the last ones by. */
		if (is_last && recorder->trigger.watcher)
			recorder->trigger.watcher->check(recorder->trigger.watcher, NO_TIME);
		if (recording->window_ns)
			err = flight_save_if_triggered(recorder, err);
		destination_rescue(&recorder->destination);
		if (!err && !is_last && !recording->error &&
		    monotonic_ns() >= recorder->file_end_ns)
			err = next_file(recorder);
	}
	return err;
}

static int run(struct recorder *recorder)
{
	int err = begin(recorder);
	bool has_begun = !err;

	err = err ?: follow(recorder);
	add_unavailable_events(recorder);
	err = event_feed_close(&recorder->events) ?: err;
	show_progress(recorder, true);
	if (!has_begun)
		return err;

	recorder->flushed_ns = MAX(recorder->flushed_ns,
				   MAX(recorder->events.last_ns, recorder->counters.time_ns));
	return finish_file(recorder, recorder->flushed_ns, err);
}

/* However the recording has ended, the command is left to finish. */
static int finish_command(struct recorder *recorder, int err)
{
	struct recorded_command *command = &recorder->command;

	if (!command->is_running)
		return err;
	warning("%swaiting for the command to end", err ? "recording has failed, and is " : "");
	command->follows = false;
	for (recorder->spans.recording = NULL; command->is_running; pass_time(recorder))
		span_feed_read(&recorder->spans);
	return err ?: end_file(recorder);
}

/* Opening an OA stream submits requests, so open it before tracing events. */
static int open_feeds(struct recorder *recorder)
{
	static struct oa_stream clock;
	const struct record_options *options = recorder->options;
	int err = 0;

	/* Asking opens the GPU, which must not be in the capture. */
	recorder->submission = health_submission(recorder->gpu);
	hang_feed_open(&recorder->hangs);
	if (options->with_oa) {
		recorder->clock = &recorder->oa.sampler.stream;
		err = oa_feed_open(&recorder->oa, recorder->gpu);
	} else if (options->with_spans) {
		recorder->clock = &clock;
		err = oa_stream_prepare(&clock, recorder->gpu);
	}
	if (!err && options->with_spans)
		err = span_feed_open(&recorder->spans, recorder->destination.owner);
	if (!err && options->period_ns)
		recorder->counters.monitor = monitor_new(recorder->gpu, 1, false, false);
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
	hang_feed_close(&recorder->hangs);
}

int record(const struct record_options *options, const struct gpu *gpu)
{
	static struct recorder recorder;
	bool has_kernel_pids = proc_has_kernel_pids();
	int err;

	child_protect_files(options->command);
	if (options->oa_metrics)
		input_protect(options->oa_metrics);

	recorder.options = options;
	recorder.gpu = gpu;
	recorder.series = options->keep_count ? series_new(options) : NULL;
	recorder.file_end_ns = NO_TIME;
	recorder.destination =
		(struct destination){ &recorder.recording,
				      recorder.series ? series_next_path(recorder.series) :
							xasprintf("%s", options->output),
				      options->force,
				      .owner = options->job ? NULL : child_invoker() };
	err = recorder.series ? cli_hold_name(options->output) : 0;
	err = err   ?:
		      cli_claim_file(recorder.destination.path, options->force,
				     recorder.destination.owner);
	if (err)
		return err;

	recorder.command.job = options->job;
	recorder.command.follows = options->follows;
	recorder.counters.with_processes = has_kernel_pids;
	recorder.recording.keeps_saved = options->window_ns;
	recorder.recording.fd = -1;
	recorder.events.recording = recorder.counters.recording = recorder.oa.recording =
		recorder.spans.recording = &recorder.recording;
	recorder.lineage.recording = &recorder.recording;
	recorder.lineage.has_kernel_pids = has_kernel_pids;
	recorder.events.lineage = recorder.buffers.lineage = &recorder.lineage;
	recorder.events.buffers = &recorder.buffers;
	recorder.events.notes_outsiders = options->with_spans && has_kernel_pids;
	recorder.oa.sampler = (struct oa_sampler){ options->oa_metrics, options->oa_set,
						   .period_ns = options->oa_period_ns };
	recorder.recording.window_ns = NO_TIME;
	if (options->window_ns)
		flight_prepare(&recorder);

	err = open_feeds(&recorder) ?: run(&recorder);
	close_gpu_feeds(&recorder);

	err = finish_command(&recorder, err);

	span_feed_close(&recorder.spans);
	event_feed_free(&recorder.events);
	buffer_feed_free(&recorder.buffers);
	trigger_free(&recorder.trigger);
	if (recorder.recording.fd >= 0)
		close(recorder.recording.fd);
	series_free(recorder.series);
	recording_free(&recorder.recording);
	free(recorder.destination.path);
	return err ?: recorder.command.status;
}
