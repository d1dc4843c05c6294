// SPDX-License-Identifier: MIT
#include "collector.h"

#include <errno.h>
#include <inttypes.h>
#include <signal.h>
#include <time.h>
#include <unistd.h>

#include "printer.h"
#include "settings.h"

#define POLL_MIN_US 500
#define POLL_MAX_US 8000

/* How long the program's end waits for the GPU, and then for the output. */
#define EXIT_POLLS   (2000000 / POLL_MAX_US)
#define EXIT_SECONDS 5

/* The lock is never held while waiting for the GPU or the output. */
static struct {
	pthread_mutex_t lock;
	pthread_cond_t changed;
	pthread_t thread;
	bool is_running;
	bool is_absent;
	struct i915_span_batch *first, *last;
	uint64_t frame;
	bool frame_has_batches;
	uint64_t added; /* batches and ends of frames, as is the next */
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

static void collect(struct printer *printer, struct i915_span_batch *batch)
{
	static unsigned int polls_at_exit;
	bool busy;

	for (useconds_t us = POLL_MIN_US;
	     (busy = stamps_are_busy(batch->device, batch->stamps)) && polls_at_exit < EXIT_POLLS;
	     us = MIN(2 * us, POLL_MAX_US)) {
		polls_at_exit += collector_is_absent();
		usleep(us);
	}
	__atomic_add_fetch(&collector.dropped, printer_batch(printer, batch), __ATOMIC_RELAXED);

	/* The GPU may still write to its buffer, which no other batch must get. */
	if (busy)
		batch->stamps = NULL;
	batch_release(batch);
}

static void *run(void *unused)
{
	static struct printer printer;

	printer_open(&printer, settings_open_output());
	pthread_mutex_lock(&collector.lock);
	while (collector.printed < collector.added || !collector_is_absent()) {
		struct i915_span_batch *batch = collector.first;

		if (collector.printed == collector.added) {
			pthread_cond_wait(&collector.changed, &collector.lock);
			continue;
		}
		if (batch && batch->frame != printer.frame)
			batch = NULL;
		if (batch)
			collector.first = batch->next;

		pthread_mutex_unlock(&collector.lock);
		if (batch)
			collect(&printer, batch);
		else
			printer_end_frame(&printer);
		pthread_mutex_lock(&collector.lock);
		collector.printed++;
		pthread_cond_broadcast(&collector.changed);
	}
	pthread_mutex_unlock(&collector.lock);
	printer_close(&printer);
	return unused;
}

static void after_fork(void)
{
	collector.is_running = false;
	become_absent();
}

/* It takes none of the program's signals, nor dies of a SIGPIPE of its own. */
static int start_thread(void)
{
	sigset_t all, before;
	int err;

	sigfillset(&all);
	pthread_sigmask(SIG_SETMASK, &all, &before);
	err = pthread_atfork(NULL, NULL, after_fork) ?:
		      pthread_create(&collector.thread, NULL, run, NULL);
	pthread_sigmask(SIG_SETMASK, &before, NULL);
	collector.is_running = !err;
	return -err;
}

int collector_start(void)
{
	int err = 0;

	if (collector_is_absent())
		return -ENOTSUP;
	pthread_mutex_lock(&collector.lock);
	if (!collector.is_running && (settings_traces() & TRACE_OUTPUTS))
		err = start_thread();
	pthread_mutex_unlock(&collector.lock);
	return err;
}

__attribute__((destructor)) static void stop(void)
{
	struct timespec deadline;
	uint64_t dropped;

	if (!collector.is_running)
		return;
	pthread_mutex_lock(&collector.lock);
	become_absent();
	pthread_cond_broadcast(&collector.changed);
	pthread_mutex_unlock(&collector.lock);

	clock_gettime(CLOCK_REALTIME, &deadline);
	deadline.tv_sec += EXIT_SECONDS;
	if (pthread_timedjoin_np(collector.thread, NULL, &deadline))
		complain("nobody is reading the output, so its end is missing");

	dropped = __atomic_load_n(&collector.dropped, __ATOMIC_RELAXED);
	if (dropped)
		complain(
			"%" PRIu64
			" spans were dropped: their batch never finished, had over %u, or was behind %u others. Switch some off with I915_GPU_TRACEPOINT.",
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
	pthread_cond_broadcast(&collector.changed);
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
		pthread_cond_broadcast(&collector.changed);
	}
	pthread_mutex_unlock(&collector.lock);
}

void i915_span_flush(void)
{
	if (collector_is_absent())
		return;

	pthread_mutex_lock(&collector.lock);
	for (uint64_t wanted = collector.added;
	     collector.printed < wanted && !collector_is_absent();)
		pthread_cond_wait(&collector.changed, &collector.lock);
	pthread_mutex_unlock(&collector.lock);
}
