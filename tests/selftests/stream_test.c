// SPDX-License-Identifier: MIT
/* How the binary file behaves as a file. */
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/time.h>
#include <time.h>

#include "lib/capture.h"

static uint64_t now_ns(void)
{
	struct timespec now;

	clock_gettime(CLOCK_MONOTONIC, &now);
	return now.tv_sec * 1000000000ull + now.tv_nsec;
}

static unsigned int pci_id(void)
{
	unsigned int id = 0;
	char path[64];
	FILE *file;

	snprintf(path, sizeof(path), "/sys/class/drm/card%u/device/device", trace_card());
	file = fopen(path, "re");
	EXPECT(file && fscanf(file, "%x", &id) == 1 && !fclose(file));
	return id;
}

static void header_and_mask_come_first(void)
{
	uint64_t before = now_ns();
	struct capture capture = capture_open(NULL);
	uint32_t header[8];

	capture_drain(&capture);
	EXPECT_EQ(capture.count, 2);

	/* As the 2009 layout has them, without our header's help. */
	memcpy(header, capture.records, sizeof(header));
	EXPECT_EQ(header[2], trace_card());
	EXPECT_EQ(header[3], 0);
	EXPECT_EQ(header[4], 0xdeadbeef);
	EXPECT_EQ(header[6], 0);
	EXPECT_EQ(header[5], pci_id());
	EXPECT(capture.records[0].time >= before && capture.records[0].time <= now_ns());
	EXPECT_EQ(capture.records[1].id, I915_TRACE_MASK);
}

static void reads_give_whole_records(void)
{
	int fd = trace_open("i915_trace", O_RDONLY | O_NONBLOCK);
	struct i915_trace_event records[2];

	EXPECT_ERRNO(read(fd, records, 31), EINVAL);
	EXPECT_ERRNO(read(fd, records, 0), EINVAL);
	EXPECT_EQ(read(fd, records, 63), 32);
	EXPECT_EQ(records[0].seqno, I915_TRACE_MAGIC);
	EXPECT_EQ(read(fd, records, 64), 32);
	EXPECT_ERRNO(read(fd, records, 64), EAGAIN);
	EXPECT_ERRNO(lseek(fd, 0, SEEK_SET), ESPIPE);
}

static void failed_copy_loses_nothing(void)
{
	void *unwritable = mmap(NULL, 4096, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
	struct capture capture = capture_open(NULL);

	EXPECT_ERRNO(read(capture.fd, unwritable, 4096), EFAULT);
	capture_drain(&capture);
	EXPECT_EQ(capture.count, 2);
}

static void in_a_moment_submit_one(void)
{
	if (fork())
		return;
	usleep(200000);
	scenario_burst(trace_gpu(), 1);
	_exit(0);
}

static void one_event_wakes_poll(void)
{
	struct capture capture = capture_open("submit");
	struct pollfd readable = { .fd = capture.fd, .events = POLLIN };

	EXPECT_EQ(poll(&readable, 1, 0), 1);
	capture_drain(&capture);
	EXPECT_EQ(poll(&readable, 1, 0), 0);

	in_a_moment_submit_one();
	EXPECT_EQ(poll(&readable, 1, -1), 1);
	EXPECT_EQ(readable.revents, POLLIN);
	EXPECT_EVENTS(&capture, EVENT(SUBMIT), 1);
}

static void one_event_wakes_a_blocked_read(void)
{
	struct capture capture = capture_open("submit");
	struct i915_trace_event records[3];

	capture_drain(&capture);
	fcntl(capture.fd, F_SETFL, 0);
	in_a_moment_submit_one();
	EXPECT_EQ(read(capture.fd, records, sizeof(records)), sizeof(records));
	EXPECT_EQ(records[0].id, I915_TRACE_TASK_NAME);
	EXPECT_EQ(records[1].id, I915_TRACE_TASK_NAME_TAIL);
	EXPECT_EQ(records[2].id, I915_TRACE_SUBMIT);
}

static void do_nothing(int signal)
{
	(void)signal;
}

static void signal_interrupts_a_blocked_read(void)
{
	struct itimerval often = { { .tv_usec = 100000 }, { .tv_usec = 100000 } };
	struct capture capture = capture_open(NULL);

	capture_drain(&capture);
	fcntl(capture.fd, F_SETFL, 0);
	sigaction(SIGALRM, &(struct sigaction){ .sa_handler = do_nothing }, NULL);
	setitimer(ITIMER_REAL, &often, NULL);
	EXPECT_ERRNO(read(capture.fd, capture.records, 32), EINTR);
}

static void readers_do_not_take_from_each_other(void)
{
	struct capture both = capture_open("submit,retire"), submits = capture_open("submit");

	scenario_burst(trace_gpu(), 25);
	EXPECT_EVENTS(&both, EVENT(SUBMIT, OURS), 25);
	EXPECT_EVENTS(&both, EVENT(RETIRE, OURS), 25);
	EXPECT_EVENTS(&submits, EVENT(SUBMIT, OURS), 25);
	EXPECT_EVENTS(&submits, EVENT(RETIRE), 0);
}

static void readers_past_the_limit_are_refused(void)
{
	char *path;
	int last = -1;

	write_file(RING_SIZE_PARAMETER, "16");
	for (int i = 0; i < 32; i++)
		last = trace_open("i915_trace", O_RDONLY);
	EXPECT(asprintf(&path, "/proc/self/fd/%d", last) > 0);
	EXPECT_ERRNO(open(path, O_RDONLY), EBUSY);
	trace_set_default("!");
	close(last);
	trace_open("i915_trace_pipe", O_RDONLY);
	free(path);
}

static void ring_size_outside_its_range_is_refused(void)
{
	int fd = open(RING_SIZE_PARAMETER, O_WRONLY);

	EXPECT_ERRNO(write(fd, "15", 2), EINVAL);
	EXPECT_ERRNO(write(fd, "4194305", 7), EINVAL);
}

int main(void)
{
	static const struct test tests[] = {
		TEST(header_and_mask_come_first),
		TEST(reads_give_whole_records),
		TEST(failed_copy_loses_nothing),
		TEST(one_event_wakes_poll),
		TEST(one_event_wakes_a_blocked_read),
		TEST(signal_interrupts_a_blocked_read),
		TEST(readers_do_not_take_from_each_other),
		TEST(readers_past_the_limit_are_refused),
		TEST(ring_size_outside_its_range_is_refused),
	};

	return RUN_TESTS(tests);
}
