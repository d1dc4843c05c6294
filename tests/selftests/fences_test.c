// SPDX-License-Identifier: MIT
/* Each way to wait for a fence, and each kind of dependency, gives one event that names the right request. */
#include <poll.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <sys/epoll.h>
#include <sys/eventfd.h>
#include <sys/select.h>
#include <xf86drm.h>

#include "../simgpu/workload/batch.h"
#include "../simgpu/workload/fences.h"
#include "../simgpu/workload/xe.h"
#include "lib/capture.h"
#include "lib/foreign.h"

#define RCS0	    I915_TRACE_ENGINE(I915_ENGINE_CLASS_RENDER, 0)
#define VCS0	    I915_TRACE_ENGINE(I915_ENGINE_CLASS_VIDEO, 0)
#define WAIT_ALL    DRM_SYNCOBJ_WAIT_FLAGS_WAIT_ALL
#define PATIENCE_MS 60000

/* Debian 12's libdrm is older than this ioctl. */
struct syncobj_eventfd {
	uint32_t handle, flags;
	uint64_t point;
	int32_t fd, pad;
};

#define SYNCOBJ_EVENTFD DRM_IOWR(0xcf, struct syncobj_eventfd)

#define ENDED(how, ...) EVENT(FENCE_WAIT, IS(OUTCOME, I915_TRACE_##how), __VA_ARGS__)
#define VIA(name)	IS(VIA, I915_TRACE_VIA_##name)

static struct capture capture;
static int fd;

/* Two spinners, on rcs0 and vcs0, and a sync_file for each. */
static struct batch spinners[2];
static int sync_files[2];

static void spin(const char *events)
{
	capture = capture_open(events);
	fd = trace_gpu();
	for (size_t i = 0; i < 2; i++) {
		batch_init(&spinners[i], fd, &gem_engines[2 * i]);
		batch_spin(&spinners[i], true);
		sync_files[i] = batch_submit_fenced(&spinners[i], 0, -1);
		batch_wait_until_spinning(&spinners[i]);
	}
}

static void stop_both(void)
{
	for (int i = 0; i < 2; i++)
		batch_stop_spinning(&spinners[i]);
}

static uint32_t syncobj_of(int sync_file)
{
	uint32_t syncobj = syncobj_create(fd);

	syncobj_set(fd, syncobj, 0, sync_file);
	return syncobj;
}

static void until_main_thread_sleeps(void)
{
	for (char state = 0; state != 'S'; usleep(20000)) {
		FILE *file = fopen("/proc/self/stat", "r");

		EXPECT_EQ(fscanf(file, "%*d %*s %c", &state), 1);
		fclose(file);
	}
}

static void *run_steps(void *argument)
{
	for (void (**step)(void) = argument; *step; step++) {
		until_main_thread_sleeps();
		(*step)();
	}
	return NULL;
}

/* Another thread takes each step once this one is asleep. */
#define WHEN_ASLEEP(...)                                                            \
	do {                                                                        \
		static void (*steps[])(void) = { __VA_ARGS__, NULL };               \
		EXPECT(!pthread_create(&(pthread_t){ 0 }, NULL, run_steps, steps)); \
	} while (0)

static void stop(int index)
{
	batch_stop_spinning(&spinners[index]);
	while (!poll(&(struct pollfd){ sync_files[index], POLLIN, 0 }, 1, 0))
		usleep(1000);
}

static void stop_render(void)
{
	stop(0);
}

static void stop_video(void)
{
	stop(1);
}

/* There was one wait, and it is this. */
#define EXPECT_WAIT(pattern)                                                              \
	do {                                                                              \
		stop_both();                                                              \
		EXPECT_EVENTS(&capture, pattern, 1);                                      \
		EXPECT_EQ(capture_count(&capture, EVENT(FENCE_WAIT, OURS)) -              \
				  capture_count(&capture,                                 \
						EVENT(FENCE_WAIT, OURS, IS(OUTCOME, 0))), \
			  1);                                                             \
	} while (0)

static void wait_for_any_names_the_first_to_signal(void)
{
	spin("fence_wait");
	WHEN_ASLEEP(stop_video);
	EXPECT(!syncobj_wait(fd,
			     (uint32_t[]){ syncobj_of(sync_files[0]), syncobj_of(sync_files[1]) },
			     NULL, 2, 0, PATIENCE_MS));
	EXPECT_WAIT(ENDED(SIGNALLED, VIA(SYNCOBJ), IS(ENGINE, VCS0)));
}

static void wait_for_all_names_the_last_to_signal(void)
{
	spin("fence_wait");
	WHEN_ASLEEP(stop_render, stop_video);
	EXPECT(!syncobj_wait(fd,
			     (uint32_t[]){ syncobj_of(sync_files[0]), syncobj_of(sync_files[1]) },
			     NULL, 2, WAIT_ALL, PATIENCE_MS));
	EXPECT_WAIT(ENDED(SIGNALLED, VIA(SYNCOBJ), IS(ENGINE, VCS0)));
	EXPECT_EVENTS(&capture, EVENT(FENCE_WAIT, OURS, IS(OUTCOME, 0), IS(ENGINE, RCS0)), 1);
	EXPECT_EVENTS(&capture, EVENT(FENCE_WAIT, OURS, IS(OUTCOME, 0), IS(ENGINE, VCS0)), 1);
	EXPECT_EVENTS(&capture, EVENT(CONTINUATION, IS(ALSO, 1)), 1);
}

static void timeline_names_an_earlier_point_that_signals_later(void)
{
	uint32_t timeline;

	spin("fence_wait");
	timeline = syncobj_create(fd);
	syncobj_set(fd, timeline, 1, sync_files[0]);
	syncobj_set(fd, timeline, 2, sync_files[1]);
	WHEN_ASLEEP(stop_video, stop_render);
	EXPECT(!syncobj_wait(fd, &timeline, &(uint64_t){ 2 }, 1, 0, PATIENCE_MS));
	EXPECT_WAIT(ENDED(SIGNALLED, VIA(SYNCOBJ), IS(ENGINE, RCS0)));
}

static uint32_t empty;

static void fill_empty(void)
{
	syncobj_set(fd, empty, 0, sync_files[1]);
}

static void wait_may_begin_before_its_fence_exists(void)
{
	spin("fence_wait");
	empty = syncobj_create(fd);
	WHEN_ASLEEP(fill_empty, stop_video);
	EXPECT(!syncobj_wait(fd, &empty, NULL, 1, DRM_SYNCOBJ_WAIT_FLAGS_WAIT_FOR_SUBMIT,
			     PATIENCE_MS));
	EXPECT_WAIT(ENDED(SIGNALLED, VIA(SYNCOBJ), IS(ENGINE, VCS0)));
	EXPECT_EVENTS(&capture, EVENT(FENCE_WAIT, OURS, IS(OUTCOME, 0), IS(CTX, 0)), 1);
}

static void timeout_is_told_and_a_query_is_no_wait(void)
{
	uint32_t syncobj;

	spin("fence_wait");
	syncobj = syncobj_of(sync_files[0]);
	EXPECT_EQ(syncobj_wait(fd, &syncobj, NULL, 1, 0, 0), -ETIME);
	EXPECT_EQ(syncobj_wait(fd, &syncobj, NULL, 1, 0, 300), -ETIME);
	EXPECT_WAIT(ENDED(TIMED_OUT, VIA(SYNCOBJ), IS(ENGINE, RCS0)));
}

static void ignore(int number)
{
	(void)number;
}

static void interrupt(void)
{
	tgkill(getpid(), getpid(), SIGUSR1);
}

static void interruption_is_told(void)
{
	spin("fence_wait");
	sigaction(SIGUSR1, &(struct sigaction){ .sa_handler = ignore }, NULL);
	WHEN_ASLEEP(interrupt);
	EXPECT_EQ(syncobj_wait(fd, &(uint32_t){ syncobj_of(sync_files[0]) }, NULL, 1, 0,
			       PATIENCE_MS),
		  -EINTR);
	EXPECT_WAIT(ENDED(INTERRUPTED, VIA(SYNCOBJ), IS(ENGINE, RCS0)));
}

static void read_of_an_eventfd_is_a_wait(void)
{
	struct syncobj_eventfd link = { .fd = eventfd(0, 0) };
	eventfd_t value;

	spin("fence_wait");
	link.handle = syncobj_of(sync_files[1]);
	if (drmIoctl(fd, SYNCOBJ_EVENTFD, &link)) {
		stop_both();
		ktap_skip("this kernel's sync objects have no eventfd");
	}
	WHEN_ASLEEP(stop_video);
	EXPECT(!eventfd_read(link.fd, &value));
	EXPECT_WAIT(ENDED(SIGNALLED, VIA(SYNCOBJ), IS(ENGINE, VCS0)));
}

static void select_on_an_array_names_its_last_member(void)
{
	int both;
	fd_set set;

	spin("fence_wait");
	both = sync_file_merge(sync_files[0], sync_files[1]);
	FD_ZERO(&set);
	FD_SET(both, &set);
	WHEN_ASLEEP(stop_video, stop_render);
	EXPECT_EQ(select(both + 1, &set, NULL, NULL, NULL), 1);
	EXPECT_WAIT(ENDED(SIGNALLED, VIA(SYNC_FILE), IS(ENGINE, RCS0)));
}

static void poll_of_a_dma_buf_is_a_wait(void)
{
	spin("fence_wait");
	if (trace_is_xes())
		xe_share_fence(fd, spinners[1].handle);
	WHEN_ASLEEP(stop_video);
	EXPECT_EQ(poll(&(struct pollfd){ dma_buf_export(fd, spinners[1].handle), POLLOUT, 0 }, 1,
		       -1),
		  1);
	EXPECT_WAIT(ENDED(SIGNALLED, VIA(DMA_BUF), IS(ENGINE, VCS0)));
}

static uint64_t now_ns(void)
{
	struct timespec now;

	clock_gettime(CLOCK_MONOTONIC, &now);
	return now.tv_sec * 1000000000ull + now.tv_nsec;
}

static void event_loop_waits_only_in_the_sleep_that_the_fence_ends(void)
{
	struct epoll_event event = { .events = EPOLLIN };
	int loop = epoll_create1(0);
	const struct i915_trace_event *more;
	uint64_t began_ns, slept_ns;

	spin("fence_wait");
	EXPECT(!epoll_ctl(loop, EPOLL_CTL_ADD, sync_files[0], &event));
	for (int i = 0; i < 20; i++)
		EXPECT_EQ(epoll_wait(loop, &event, 1, 20), 0);
	WHEN_ASLEEP(stop_render);
	began_ns = now_ns();
	EXPECT_EQ(epoll_wait(loop, &event, 1, -1), 1);
	slept_ns = now_ns() - began_ns;

	EXPECT_WAIT(ENDED(SIGNALLED, VIA(SYNC_FILE), IS(CALL, I915_TRACE_CALL_POLL)));
	more = capture_find(&capture, EVENT(FENCE_WAIT, OURS)) - 1;
	EXPECT_EQ(more->id, I915_TRACE_CONTINUATION);
	EXPECT(GET(more, ASLEEP_NS) > 0 && GET(more, ASLEEP_NS) <= slept_ns);
}

static void set_domain_is_named_as_the_call(void)
{
	require_i915();
	spin("wait_*");
	WHEN_ASLEEP(stop_render);
	gem_set_domain(fd, spinners[0].handle, I915_GEM_DOMAIN_CPU);
	stop_both();
	EXPECT_EVENTS(&capture,
		      EVENT(WAIT_END, VIA(GEM), IS(CALL, I915_TRACE_CALL_SET_DOMAIN),
			    IS(OUTCOME, I915_TRACE_SIGNALLED)),
		      1);
}

static struct foreign foreign;

static void signal_foreign(void)
{
	foreign_signal(&foreign);
}

static void poll_for_another_driver_is_not_ours(void)
{
	foreign = foreign_create();
	capture = capture_open("fence_wait");
	WHEN_ASLEEP(signal_foreign);
	EXPECT_EQ(poll(&(struct pollfd){ foreign.sync_file, POLLIN, 0 }, 1, -1), 1);
	EXPECT_EVENTS(&capture, EVENT(FENCE_WAIT, OURS), 0);
}

static void request_is_not_blamed_for_a_wait_that_another_driver_ended(void)
{
	foreign = foreign_create();
	spin("fence_wait");
	WHEN_ASLEEP(stop_render, signal_foreign);
	EXPECT(!syncobj_wait(
		fd, (uint32_t[]){ syncobj_of(sync_files[0]), syncobj_of(foreign.sync_file) }, NULL,
		2, WAIT_ALL, PATIENCE_MS));
	EXPECT_WAIT(ENDED(SIGNALLED, VIA(SYNCOBJ), IS(CTX, 0)));
}

/* Submits a request on vecs0 after @in_fence, and expects it to have @count edges. */
static void depend_on(int in_fence, size_t count)
{
	struct batch batch;

	batch_init(&batch, fd, &gem_engines[3]);
	batch_end(&batch);
	close(batch_submit_fenced(&batch, 0, in_fence));
	stop_both();
	if (foreign.id)
		signal_foreign();
	EXPECT_EVENTS(&capture, EVENT(DEPENDENCY, OURS), count);
}

static void array_gives_an_edge_for_each_member(void)
{
	spin("dependency");
	depend_on(sync_file_merge(sync_files[0], sync_files[1]), 2);
	EXPECT_EVENTS(&capture, EVENT(CONTINUATION, IS(ON_ENGINE, RCS0), IS(ON_PID, getpid())), 1);
	EXPECT_EVENTS(&capture, EVENT(CONTINUATION, IS(ON_ENGINE, VCS0), IS(ON_FOREIGN, 0)), 1);
}

static void signalled_fence_gives_no_edge(void)
{
	spin("dependency");
	stop_video();
	depend_on(sync_files[1], 0);
}

/* With no waiter, its fence is signalled only when it is retired. */
static void finished_request_gives_no_edge(void)
{
	struct batch batch;

	spin("dependency");
	batch_init(&batch, fd, &gem_engines[0]);
	batch_spin(&batch, true);
	batch_submit(&batch, 0, 0);
	batch_stop_spinning(&spinners[0]);
	batch_wait_until_spinning(&batch);
	depend_on(sync_files[0], 0);
	batch_stop_spinning(&batch);
}

static void edge_to_another_driver_is_marked(void)
{
	foreign = foreign_create();
	spin("dependency");
	depend_on(foreign.sync_file, 1);
	EXPECT_EVENTS(&capture, EVENT(CONTINUATION, IS(ON_FOREIGN, 1), IS(ON_PID, 0)), 1);
}

static void edge_to_a_lower_priority_is_marked(void)
{
	struct batch batch;

	spin("dependency");
	batch_init(&batch, fd, &gem_engines[3]);
	batch_end(&batch);
	batch_submit_fenced(&batch, gem_context_create(fd, 100), sync_files[0]);
	batch_submit_fenced(&batch, gem_context_create(fd, -100), sync_files[1]);
	stop_both();
	EXPECT_EVENTS(&capture, EVENT(CONTINUATION, IS(ON_ENGINE, RCS0), IS(ON_LOWER_PRIORITY, 1)),
		      1);
	EXPECT_EVENTS(&capture, EVENT(CONTINUATION, IS(ON_ENGINE, VCS0), IS(ON_LOWER_PRIORITY, 1)),
		      0);
}

int main(void)
{
	static const struct test tests[] = {
		TEST(wait_for_any_names_the_first_to_signal),
		TEST(wait_for_all_names_the_last_to_signal),
		TEST(timeline_names_an_earlier_point_that_signals_later),
		TEST(wait_may_begin_before_its_fence_exists),
		TEST(timeout_is_told_and_a_query_is_no_wait),
		TEST(interruption_is_told),
		TEST(read_of_an_eventfd_is_a_wait),
		TEST(select_on_an_array_names_its_last_member),
		TEST(poll_of_a_dma_buf_is_a_wait),
		TEST(event_loop_waits_only_in_the_sleep_that_the_fence_ends),
		TEST(set_domain_is_named_as_the_call),
		TEST(poll_for_another_driver_is_not_ours),
		TEST(request_is_not_blamed_for_a_wait_that_another_driver_ended),
		TEST(array_gives_an_edge_for_each_member),
		TEST(signalled_fence_gives_no_edge),
		TEST(finished_request_gives_no_edge),
		TEST(edge_to_another_driver_is_marked),
		TEST(edge_to_a_lower_priority_is_marked),
	};

	return RUN_TESTS(tests);
}
