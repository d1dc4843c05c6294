// SPDX-License-Identifier: MIT
/*
 * In a guest under --icount, prints "OFF ON WHAT" for each way of reaching the probes on waits
 * and dependencies: the instructions of one round, with their events off and on.
 * The driver does more in some rounds than in others, so it takes the sixth lowest of 51.
 */
#include <poll.h>
#include <pthread.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#include "../selftests/lib/capture.h"
#include "../selftests/lib/foreign.h"
#include "../simgpu/workload/batch.h"
#include "../simgpu/workload/fences.h"

#define ROUNDS 51

static struct batch spinner;
static int fd, pipes[2][2];
static _Atomic long last_seen_ns;

static long now_ns(void)
{
	struct timespec now;

	clock_gettime(CLOCK_MONOTONIC, &now);
	return now.tv_sec * 1000000000 + now.tv_nsec;
}

static void pass_byte(int from, int to)
{
	char byte;

	poll(&(struct pollfd){ from, POLLIN, 0 }, 1, -1);
	EXPECT(read(from, &byte, 1) == 1 && (to < 0 || write(to, &byte, 1) == 1));
}

/* These two threads run only while the main one sleeps. */
static void *help(void *unused)
{
	sched_setscheduler(0, SCHED_OTHER, &(struct sched_param){ 0 });
	for (;;)
		pass_byte(pipes[0][0], pipes[1][1]);
	return unused;
}

static void *stop_and_watch(void *unused)
{
	sched_setscheduler(0, SCHED_OTHER, &(struct sched_param){ 0 });
	batch_stop_spinning(&spinner);
	for (;;) {
		last_seen_ns = now_ns();
		pthread_testcancel();
	}
	return unused;
}

static int spin(void)
{
	int sync_file;

	batch_init(&spinner, fd, gem_engines);
	batch_spin(&spinner, true);
	sync_file = batch_submit_fenced(&spinner, 0, -1);
	batch_wait_until_spinning(&spinner);
	return sync_file;
}

static long end_spin(int sync_file, long result)
{
	batch_stop_spinning(&spinner);
	gem_wait(fd, spinner.handle);
	batch_free(&spinner);
	close(sync_file);
	return result;
}

static long poll_of_a_pipe(void)
{
	long began_ns = now_ns();

	EXPECT_EQ(write(pipes[0][1], "", 1), 1);
	pass_byte(pipes[1][0], -1);
	return now_ns() - began_ns;
}

static long foreign_fence(void)
{
	struct foreign foreign = foreign_create();
	long time_ns = now_ns();

	poll(&(struct pollfd){ foreign.sync_file, POLLIN, 0 }, 1, 0);
	foreign_signal(&foreign);
	time_ns = now_ns() - time_ns;
	close(foreign.sync_file);
	close(foreign.fd);
	return time_ns;
}

static long syncobj_query(void)
{
	int sync_file = spin();
	uint32_t syncobj = syncobj_create(fd);
	long began_ns;

	syncobj_set(fd, syncobj, 0, sync_file);
	began_ns = now_ns();
	syncobj_wait(fd, &syncobj, NULL, 1, 0, 0);
	return end_spin(sync_file, now_ns() - began_ns);
}

/* From the last instruction before the GPU's interrupt to the waiter's return. */
static long wake_up(int way)
{
	int sync_file = spin();
	uint32_t syncobj = syncobj_create(fd);
	uint64_t point = way - 1;
	pthread_t thread;
	long time_ns;

	syncobj_set(fd, syncobj, way == 2, sync_file);
	EXPECT(!pthread_create(&thread, NULL, stop_and_watch, NULL));
	if (way)
		syncobj_wait(fd, &syncobj, &point, 1, 0, 600000);
	else
		poll(&(struct pollfd){ sync_file, POLLIN, 0 }, 1, -1);
	time_ns = now_ns() - last_seen_ns;
	pthread_cancel(thread);
	pthread_join(thread, NULL);
	return end_spin(sync_file, time_ns);
}

static long wake_from_poll(void)
{
	return wake_up(0);
}

static long wake_from_syncobj(void)
{
	return wake_up(1);
}

static long wake_from_timeline(void)
{
	return wake_up(2);
}

/* The batch is kept, since binding a new one may or may not take a new page table. */
static long submit_with_an_edge(void)
{
	int sync_file = spin(), own;
	static struct batch batch;
	long time_ns;

	if (!batch.handle) {
		batch_init(&batch, fd, &gem_engines[2]);
		batch_end(&batch);
	}
	time_ns = now_ns();
	own = batch_submit_fenced(&batch, 0, sync_file);
	time_ns = end_spin(sync_file, now_ns() - time_ns);
	gem_wait(fd, batch.handle);
	close(own);
	return time_ns;
}

static int compare(const void *a, const void *b)
{
	return (*(const long *)a > *(const long *)b) - (*(const long *)a < *(const long *)b);
}

static long low_decile(long (*round)(void), const char *events)
{
	struct capture capture = capture_open(events);
	long times_ns[ROUNDS];

	for (int i = 0; i < ROUNDS; i++)
		times_ns[i] = round();
	close(capture.fd);
	free(capture.records);
	qsort(times_ns, ROUNDS, sizeof(*times_ns), compare);
	return times_ns[ROUNDS / 10];
}

int main(void)
{
	static const struct {
		long (*round)(void);
		const char *what;
	} rows[] = {
		{ poll_of_a_pipe, "two polls of pipes that sleep" },
		{ foreign_fence, "another driver's polled fence" },
		{ syncobj_query, "a sync object's query" },
		{ wake_from_poll, "waking from a sync_file" },
		{ wake_from_syncobj, "waking from a sync object" },
		{ wake_from_timeline, "waking from a timeline" },
		{ submit_with_an_edge, "a submit with one edge" },
	};

	trace_set_default("!");
	fd = trace_gpu();
	EXPECT(!pipe(pipes[0]) && !pipe(pipes[1]));
	EXPECT(!pthread_create(&(pthread_t){ 0 }, NULL, help, NULL));
	EXPECT(!sched_setscheduler(0, SCHED_FIFO, &(struct sched_param){ 1 }));
	for (size_t i = 0; i < sizeof(rows) / sizeof(*rows); i++) {
		long off = low_decile(rows[i].round, "!");

		printf("%ld %ld %s\n", off,
		       low_decile(rows[i].round, rows[i].round == submit_with_an_edge ?
							 "dependency" :
							 "fence_wait"),
		       rows[i].what);
	}
	return 0;
}
