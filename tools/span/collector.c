// SPDX-License-Identifier: MIT
#include "collector.h"

#include <errno.h>
#include <inttypes.h>
#include <signal.h>
#include <time.h>
#include <unistd.h>

#include "printer.h"
#include "results.h"
#include "settings.h"
#include "tracks.h"

#define POLL_MIN_US 500
#define POLL_MAX_US 8000

/* At exit, how long to wait for the GPU, and for the output. */
#define EXIT_POLLS   (2000000 / POLL_MAX_US)
#define EXIT_SECONDS 5

/* The thread exits when idle, or it would keep the process alive after the last pthread_exit(). */
#define IDLE_SECONDS 1

static struct printer printer;
static struct tracks tracks;
static bool has_printer, has_tracks;

/* The lock is never held while waiting for the GPU or the output. */
static struct {
	pthread_mutex_t lock;
	pthread_cond_t changed;
	bool is_open;
	bool is_running;
	bool is_absent;
	struct i915_span_batch *first, *last;
	uint64_t frame;
	uint64_t frames_printed;
	bool frame_has_batches;
	uint64_t added; /* this and @printed count batches and frame ends */
	uint64_t printed;
	uint64_t dropped;
} collector = { PTHREAD_MUTEX_INITIALIZER, .changed = PTHREAD_COND_INITIALIZER };

bool collector_is_absent(void)
{
	return __atomic_load_n(&collector.is_absent, __ATOMIC_RELAXED);
}

static void become_absent(void)
{
	__atomic_store_n(&collector.is_absent, true, __ATOMIC_RELAXED);
}

void collector_count_dropped(void)
{
	__atomic_add_fetch(&collector.dropped, 1, __ATOMIC_RELAXED);
}

static void collect(struct i915_span_batch *batch)
{
	uint64_t began_ns = monotonic_ns();
	static unsigned int polls_at_exit;
	bool busy;

	for (useconds_t us = POLL_MIN_US;
	     (busy = stamps_are_busy(batch->device, batch->stamps, batch->count)) &&
	     polls_at_exit < EXIT_POLLS && !stamps_are_overdue(batch->device, began_ns);
	     us = MIN(2 * us, POLL_MAX_US)) {
		polls_at_exit += collector_is_absent();
		usleep(us);
	}
	__atomic_add_fetch(&collector.dropped, spans_unfinished(batch), __ATOMIC_RELAXED);
	if (has_printer)
		printer_batch(&printer, batch);
	if (has_tracks)
		tracks_batch(&tracks, batch);

	/* Leak the buffer: the GPU may still write to it, so it must not be reused. */
	if (busy)
		batch->stamps = NULL;
	batch_release(batch);
}

static struct timespec seconds_from_now(time_t seconds)
{
	struct timespec deadline;

	clock_gettime(CLOCK_MONOTONIC, &deadline);
	deadline.tv_sec += seconds;
	return deadline;
}

static bool wait_until(const struct timespec *deadline)
{
	return !pthread_cond_clockwait(&collector.changed, &collector.lock, CLOCK_MONOTONIC,
				       deadline);
}

static bool wait_for_work(void)
{
	struct timespec deadline = seconds_from_now(IDLE_SECONDS);

	while (collector.printed == collector.added && !collector_is_absent() &&
	       wait_until(&deadline))
		;
	return collector.printed < collector.added;
}

static void *run(void *unused)
{
	pthread_mutex_lock(&collector.lock);
	while (wait_for_work()) {
		struct i915_span_batch *batch = collector.first;

		if (batch && batch->frame != collector.frames_printed)
			batch = NULL;
		if (batch)
			collector.first = batch->next;

		pthread_mutex_unlock(&collector.lock);
		if (batch)
			collect(batch);
		else if (has_printer)
			printer_end_frame(&printer);
		pthread_mutex_lock(&collector.lock);
		collector.frames_printed += !batch;
		collector.printed++;
		pthread_cond_broadcast(&collector.changed);
	}

	if (collector_is_absent()) {
		pthread_mutex_unlock(&collector.lock);
		if (has_printer)
			printer_close(&printer);
		pthread_mutex_lock(&collector.lock);
		collector.is_open = false;
	}
	collector.is_running = false;
	pthread_cond_broadcast(&collector.changed);
	pthread_mutex_unlock(&collector.lock);
	return unused;
}

/* The thread blocks all signals, so it takes none of the program's and survives SIGPIPE. */
static void wake(void)
{
	sigset_t all, before;
	pthread_t thread;

	pthread_cond_broadcast(&collector.changed);
	if (collector.is_running || !collector.is_open)
		return;

	sigfillset(&all);
	pthread_sigmask(SIG_SETMASK, &all, &before);
	collector.is_running = !pthread_create(&thread, NULL, run, NULL);
	pthread_sigmask(SIG_SETMASK, &before, NULL);
	if (collector.is_running)
		pthread_detach(thread);
}

static void after_fork(void)
{
	collector.is_open = false;
	become_absent();
}

static void open_output(void)
{
	int print_fd = settings_open_print(), perfetto_fd = settings_open_perfetto();

	has_printer = print_fd >= 0;
	has_tracks = perfetto_fd >= 0;
	if (has_printer)
		printer_open(&printer, print_fd);
	if (has_tracks)
		tracks_open(&tracks, perfetto_fd);
	pthread_atfork(NULL, NULL, after_fork);
	collector.is_open = true;
}

void collector_open(void)
{
	static pthread_once_t once = PTHREAD_ONCE_INIT;

	if (settings_traces() & TRACE_OUTPUTS)
		pthread_once(&once, open_output);
}

/* Lock with a timeout: a signal handler may have called exit() while its thread held the lock. */
__attribute__((destructor)) static void stop(void)
{
	struct timespec deadline = seconds_from_now(EXIT_SECONDS);
	uint64_t dropped;

	if (!collector.is_open ||
	    pthread_mutex_clocklock(&collector.lock, CLOCK_MONOTONIC, &deadline))
		return;
	become_absent();
	wake();
	while (collector.is_running && wait_until(&deadline))
		;
	if (collector.is_open)
		complain("the output is blocked, so its end is missing");
	pthread_mutex_unlock(&collector.lock);

	dropped = __atomic_load_n(&collector.dropped, __ATOMIC_RELAXED);
	if (dropped)
		complain(
			"%" PRIu64
			" spans were dropped: their batch never finished, had over %u spans, or found all %u timestamp buffers in use. Switch some off with I915_GPU_TRACEPOINT.",
			dropped, STAMPS_PER_BUFFER / 2, BUFFERS_MAX);
}

void collector_add(struct i915_span_batch *batch)
{
	pthread_mutex_lock(&collector.lock);
	batch->frame = collector.frame;
	*(collector.first ? &collector.last->next : &collector.first) = batch;
	collector.last = batch;
	collector.frame_has_batches = true;
	collector.added++;
	wake();
	pthread_mutex_unlock(&collector.lock);
}

void i915_span_end_frame(void)
{
	if (!(settings_traces() & TRACE_OUTPUTS) || collector_is_absent())
		return;

	pthread_mutex_lock(&collector.lock);
	if (collector.frame_has_batches) {
		collector.frame_has_batches = false;
		collector.frame++;
		collector.added++;
		wake();
	}
	pthread_mutex_unlock(&collector.lock);
}

void i915_span_flush(void)
{
	int cancellation;

	if (collector_is_absent())
		return;

	pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &cancellation);
	pthread_mutex_lock(&collector.lock);
	for (uint64_t wanted = collector.added; collector.printed < wanted && collector.is_running;)
		pthread_cond_wait(&collector.changed, &collector.lock);
	pthread_mutex_unlock(&collector.lock);
	pthread_setcancelstate(cancellation, NULL);
}
