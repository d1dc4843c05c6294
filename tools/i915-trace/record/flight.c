// SPDX-License-Identifier: MIT
#include "flight.h"

#include <unistd.h>

#include "../cli.h"
#include "analysis/frames/late_frames.h"
#include "base/error.h"
#include "base/phrase.h"
#include "details.h"

/* Recording continues this long after a trigger. */
#define AFTERMATH_NS (500 * NS_PER_MS)

/* How long before it fires a trigger's cause can have begun. */
static uint64_t longest_limit_ns(const struct record_options *options)
{
	return MAX(MAX(options->wait_limit_ns, options->request_limit_ns),
		   options->frame_limit_ns ? options->frame_limit_ns + LATE_FRAMES_DELAY_NS : 0);
}

void flight_prepare(struct recorder *recorder)
{
	const struct record_options *options = recorder->options;
	uint64_t limit_ns = longest_limit_ns(options);

	/* The window must be long enough to hold the start of whatever exceeds a limit. */
	recorder->window_ns = MAX(options->window_ns, limit_ns ? limit_ns + AFTERMATH_NS : 0);
	recorder->recording.window_ns = recorder->window_ns;
	/* A sample is longer than this only after a rest, in which nobody read the gauges. */
	recorder->counters.gauge_ns = options->period_ns + FLUSH_EVERY_NS;
	recorder->trigger.wait_limit_ns = options->wait_limit_ns;
	recorder->trigger.request_limit_ns = options->request_limit_ns;
	if (options->frame_limit_ns)
		late_frames_watch(&recorder->trigger, options->frame_limit_ns);
	recorder->events.trigger = &recorder->trigger;
	cli_catch_requests();
}

void flight_announce(const struct recorder *recorder)
{
	warning("keeping the last %s of card%u for %s\nTo save it now: kill -USR1 %d",
		phrase_duration(recorder->options->window_ns).text, recorder->gpu->card,
		recorder->destination.path, getpid());
}

/* Commands and OA streams need tending, but a flight recorder with neither can wait for an event. */
bool flight_may_rest(const struct recorder *recorder)
{
	return recorder->is_quiet && recorder->recording.window_ns && !recorder->options->command &&
	       !recorder->options->with_oa;
}

/* Sets no timer once all is flushed, no limit is running, and a whole sample has found the GPU idle. */
void flight_rest(struct recorder *recorder)
{
	const struct counter_feed *counters = &recorder->counters;
	uint64_t last_ns = recorder->events.last_ns, until_ns = recorder->end_ns;
	uint64_t limit_ns = trigger_due_ns(&recorder->trigger);

	recorder->is_resting |= !counters->was_busy &&
				counters->time_ns - counters->period_ns > last_ns;
	if (counters->monitor && !recorder->is_resting)
		until_ns = MIN(until_ns, counters->time_ns + recorder->options->period_ns);
	if (recorder->flushed_ns < MAX(last_ns, counters->time_ns))
		until_ns = MIN(until_ns, recorder->flushed_ns + FLUSH_EVERY_NS);
	if (limit_ns != NO_TIME)
		until_ns = MIN(until_ns, limit_ns + recorder->events.live.ops->delay_ns + 1);

	cli_rest_until(until_ns, recorder->events.live.fd);
	if (cli_interrupted())
		recorder_end_by(recorder, 0);
}

/* After a rest, the oldest chunk may stand for hours without an event. */
static uint64_t window_start_ns(const struct recorder *recorder)
{
	uint64_t now_ns = monotonic_ns(), reach_ns = recorder->window_ns + FLUSH_EVERY_NS +
						     recorder->events.live.ops->delay_ns;

	return MAX(recorder->armed_ns, now_ns - MIN(now_ns, reach_ns));
}

/* Over months, the details would fill up with processes that have long ended. */
static void renew_details(struct recorder *recorder)
{
	recording_flush(&recorder->recording);
	recording_forget_details(&recorder->recording);
	details_add_heading(recorder);
	event_feed_repeat_lineage(&recorder->events);
}

int flight_save_if_triggered(struct recorder *recorder, int err)
{
	/* Stopping a series must not push out a file that has a real trigger. */
	bool by_signal = cli_take_request() || (cli_interrupted() && !recorder->series);
	uint64_t end_ns = monotonic_ns() + (by_signal ? 0 : AFTERMATH_NS);
	struct trigger *trigger = &recorder->trigger;
	int status = recorder->command.status;

	if (by_signal || err || status)
		trigger_fire(trigger, "%s",
			     err	  ? "an error" :
			     by_signal	  ? "a signal" :
			     status > 128 ? "the command's death by a signal" :
					    "the command's failure");
	if (!*trigger->reason && recording_is_full_of_details(&recorder->recording))
		renew_details(recorder);
	if (!*trigger->reason)
		return 0;

	if (recorder->is_resting && recorder->counters.monitor)
		counter_feed_sample(&recorder->counters);
	details_add_trigger(&recorder->recording, trigger->reason);
	details_add_number(&recorder->recording, "began_ns", window_start_ns(recorder));
	if (recorder->series)
		recorder->file_end_ns = end_ns + recorder->events.live.ops->delay_ns;
	else
		recorder_end_by(recorder, end_ns);
	return destination_save(&recorder->destination) ?: err;
}

/* The capture goes on meanwhile. The next window reaches back only for what may yet pass a limit. */
void flight_arm_again(struct recorder *recorder, uint64_t ended_ns)
{
	uint64_t limit_ns = longest_limit_ns(recorder->options);

	close(recorder->recording.fd);
	recorder->armed_ns = MAX(window_start_ns(recorder), ended_ns - MIN(ended_ns, limit_ns));
	recording_restart(&recorder->recording, recorder->window_ns,
			  limit_ns ? recorder->armed_ns : NO_TIME);
	renew_details(recorder);
	recorder->file_end_ns = NO_TIME;
	recorder->events.has_reset = false;
	*recorder->trigger.reason = '\0';
}
