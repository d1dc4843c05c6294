// SPDX-License-Identifier: MIT
/* Each event about a request fires as often as it should, and with the right fields. */
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/wait.h>

#include "../simgpu/workload/batch.h"
#include "lib/capture.h"
#include "lib/ftrace.h"

#define RCS0 I915_TRACE_ENGINE(I915_ENGINE_CLASS_RENDER, 0)
#define BCS0 I915_TRACE_ENGINE(I915_ENGINE_CLASS_COPY, 0)

static void requests_carry_engine_and_process(void)
{
	static const uint32_t once_each[] = { I915_TRACE_SUBMIT,     I915_TRACE_READY,
					      I915_TRACE_COMPLETE,   I915_TRACE_RETIRE,
					      I915_TRACE_WAIT_BEGIN, I915_TRACE_WAIT_END };
	/* xe has no wait ioctl, so there the workload waits through sync objects. */
	size_t kinds = sizeof(once_each) / sizeof(*once_each) - (trace_is_xes() ? 2 : 0);
	struct capture capture = capture_open("submit,ready,complete,retire,wait_*");

	scenario_requests(trace_gpu(), 3);
	for (unsigned int class = 0; class < GEM_ENGINE_COUNT; ++class) {
		for (size_t i = 0; i < kinds; i++) {
			struct pattern pattern = {
				once_each[i], { IS(ENGINE, I915_TRACE_ENGINE(class, 0)), OURS }
			};

			EXPECT_EVENTS(&capture, pattern, 3);
		}
	}
	if (!trace_is_xes())
		EXPECT_EVENTS(&capture, EVENT(WAIT_BEGIN, IS(TID, gettid())), 12);
}

/* These probes are never in an interrupt, so the kernel skips none. */
static void flush_joins_its_request(void)
{
	struct capture capture = capture_open("submit,flush");

	require_i915();
	scenario_requests(trace_gpu(), 2);
	EXPECT_EVENTS(&capture, EVENT(SUBMIT, OURS), 2 * GEM_ENGINE_COUNT);
	for_each_match(submit, &capture, EVENT(SUBMIT, OURS))
		EXPECT_EQ(capture_count(&capture,
					EVENT(FLUSH, IS(CTX, submit->ctx), IS(SEQNO, submit->seqno),
					      IS(INVALIDATE_DOMAINS, I915_TRACE_GPU_DOMAINS))),
			  1);
}

static void owner_is_named_with_submit_off(void)
{
	struct capture capture = capture_open("retire");

	scenario_burst(trace_gpu(), 2);
	EXPECT_EVENTS(&capture, EVENT(RETIRE, OURS), 2);
	EXPECT_EVENTS(&capture, EVENT(TASK_NAME, OURS), 1);
}

static void shared_context_never_blames_the_wrong_process(void)
{
	struct capture capture = capture_open("retire");
	struct batch spinner, follower;
	int fd = trace_gpu();
	pid_t child;

	batch_init(&spinner, fd, gem_engines);
	batch_spin(&spinner, true);
	batch_init(&follower, fd, gem_engines);
	batch_end(&follower);
	batch_submit(&spinner, 0, 0);

	child = fork();
	if (!child) {
		batch_submit(&follower, 0, 0);
		_exit(0);
	}
	waitpid(child, NULL, 0);
	batch_stop_spinning(&spinner);
	gem_wait(fd, follower.handle);
	driver_settle();
	EXPECT_EVENTS(&capture, EVENT(RETIRE, IS(PID, child)), 1);
}

/* Two requests of ours, with a child's between them that was submitted while nobody traced. */
static void pause_in_tracing_never_blames_the_wrong_process(void)
{
	struct capture capture = capture_open("retire");
	struct batch spinner, follower;
	int fd = trace_gpu();

	batch_start_spinner(&spinner, fd, gem_engines, 0);
	batch_init(&follower, fd, gem_engines);
	batch_end(&follower);
	close(capture.fd);

	if (!fork()) {
		batch_submit(&follower, 0, 0);
		_exit(0);
	}
	wait(NULL);

	capture = capture_open("submit,retire");
	batch_submit(&follower, 0, 0);
	batch_stop_spinning(&spinner);
	gem_wait(fd, follower.handle);
	EXPECT_EVENTS(&capture, EVENT(SUBMIT, OURS), 1);
	EXPECT_EVENTS(&capture,
		      EVENT(RETIRE, IS(CTX, capture_find(&capture, EVENT(SUBMIT, OURS))->ctx),
			    IS(SEQNO, capture_find(&capture, EVENT(SUBMIT, OURS))->seqno - 2),
			    IS(PID, 0)),
		      1);
}

static void name_is_told_once_and_again_when_it_changes(void)
{
	struct capture capture = capture_open("submit");
	const struct i915_trace_event *name;
	int fd = trace_gpu();

	prctl(PR_SET_NAME, "fifteen letters");
	scenario_burst(fd, 3);
	prctl(PR_SET_NAME, "short");
	scenario_burst(fd, 3);

	EXPECT_EVENTS(&capture, EVENT(TASK_NAME, OURS), 2);
	name = capture_find(&capture, EVENT(TASK_NAME, OURS));
	EXPECT(!memcmp((const char *)&name[0] + 16, "fifteen lett", 12));
	EXPECT(!memcmp((const char *)&name[1] + 16, "ers\0\0\0\0\0\0\0\0\0", 12));
	EXPECT_EQ(name[2].id, I915_TRACE_SUBMIT);
}

static void preempted_request_is_handed_over_again(void)
{
	struct capture capture = capture_open("submit,handover,preempt,complete");
	const struct i915_trace_event *low;
	size_t preemptions;

	scenario_preempt(trace_gpu());
	EXPECT_EVENTS(&capture, EVENT(COMPLETE, OURS), 2);

	/* The driver's heartbeat may preempt it as well. The GuC preempts unseen by the driver. */
	low = capture_find(&capture, EVENT(SUBMIT, OURS));
	preemptions = capture_count(&capture, EVENT(PREEMPT, IS(CTX, low->ctx), IS(ENGINE, RCS0)));
	EXPECT_EQ(preemptions == 0, guc_schedules());
	EXPECT_EVENTS(&capture, EVENT(HANDOVER, IS(CTX, low->ctx), OURS), preemptions + 1);
	EXPECT(capture_find(&capture, EVENT(COMPLETE, OURS))->ctx != low->ctx);
}

/*
 * Two more urgent requests become ready at once and take both ports, while the first, which
 * will not yield, goes on to complete. They start below the normal priority, where there are
 * no semaphores, and inherit it from the gate's second request, so that they can preempt.
 */
static void request_that_completed_meanwhile_is_not_handed_over(void)
{
	struct capture capture = capture_open("submit,handover,preempt,complete");
	int fd = trace_gpu();
	struct batch stubborn, gate, urgent;
	uint32_t ctx;

	if (guc_schedules())
		ktap_skip("this needs execlists");
	batch_init(&stubborn, fd, gem_engines);
	batch_spin(&stubborn, false);
	batch_init(&gate, fd, gem_engine_called("vcs0"));
	batch_spin(&gate, true);
	batch_init(&urgent, fd, gem_engines);
	batch_end(&urgent);

	batch_submit(&gate, 0, urgent.handle);
	for (int i = 0; i < 2; i++)
		batch_submit(&urgent, gem_context_create(fd, -1), 0);
	batch_submit(&gate, 0, urgent.handle);
	batch_submit(&stubborn, gem_context_create(fd, I915_CONTEXT_MIN_USER_PRIORITY), 0);
	batch_wait_until_spinning(&stubborn);
	capture_drain(&capture);
	ctx = capture_find(&capture, EVENT(HANDOVER, IS(ENGINE, RCS0), OURS))->ctx;

	batch_stop_spinning(&gate);
	while (!capture_count(&capture, EVENT(PREEMPT, IS(CTX, ctx))))
		capture_drain(&capture);
	batch_stop_spinning(&stubborn);
	gem_wait(fd, urgent.handle);
	gem_wait(fd, stubborn.handle);

	EXPECT_EVENTS(&capture, EVENT(COMPLETE, OURS), 5);
	EXPECT_EVENTS(&capture, EVENT(HANDOVER, IS(CTX, ctx)), 1);
}

static void reset_names_the_guilty_request(void)
{
	struct capture capture = capture_open("submit,reset");
	const struct i915_trace_event *hung;

	require_simulator("this resets an engine");
	scenario_hang(trace_gpu());
	EXPECT_EVENTS(&capture, EVENT(RESET, IS(GUILTY, true), IS(ENGINE, BCS0), OURS), 1);
	hung = capture_find(&capture, EVENT(SUBMIT, OURS));
	for_each_match(reset, &capture, EVENT(RESET))
		EXPECT(reset->ctx == hung->ctx && reset->seqno == hung->seqno);
}

static void *wait_in_a_thread(void *tid)
{
	*(pid_t *)tid = gettid();
	prctl(PR_SET_NAME, "a thread");
	scenario_requests(trace_gpu(), 1);
	return NULL;
}

static void thread_works_in_the_name_of_its_process(void)
{
	struct capture capture = capture_open("submit,retire,wait_*,fence_wait,object_create");
	pthread_t thread;
	pid_t tid;

	prctl(PR_SET_NAME, "the process");
	EXPECT(!pthread_create(&thread, NULL, wait_in_a_thread, &tid) &&
	       !pthread_join(thread, NULL));
	EXPECT_EVENTS(&capture, EVENT(SUBMIT, OURS), GEM_ENGINE_COUNT);
	EXPECT_EVENTS(&capture, EVENT(RETIRE, OURS), GEM_ENGINE_COUNT);
	if (trace_is_xes()) {
		EXPECT_EVENTS(&capture,
			      EVENT(FENCE_WAIT, OURS, IS(TID, tid),
				    IS(OUTCOME, I915_TRACE_SIGNALLED)),
			      GEM_ENGINE_COUNT);
	} else {
		EXPECT_EVENTS(&capture, EVENT(WAIT_BEGIN, OURS, IS(TID, tid)), GEM_ENGINE_COUNT);
		EXPECT_EVENTS(&capture, EVENT(WAIT_END, OURS, IS(TID, tid)), GEM_ENGINE_COUNT);
	}
	EXPECT_EVENTS(&capture, EVENT(OBJECT_CREATE, IS(PID, tid)), 0);
	EXPECT(!strcmp((const char *)&capture_find(&capture, EVENT(TASK_NAME, OURS))->obj,
		       "the process"));
}

static char resets_before[16];

static void allow_engine_resets(void)
{
	write_file(debugfs_path("i915_params/reset"), resets_before);
}

/* Without engine resets, the whole GPU is reset. The driver's own account says who is to blame. */
static void reset_of_the_whole_gpu_blames_whom_the_driver_does(void)
{
	struct capture capture = capture_open("reset");
	int fd = trace_gpu(), parameter;
	struct drm_i915_reset_stats stats = { 0 };
	struct batch spinner;

	require_i915();
	require_simulator("this resets the GPU");
	parameter = trace_open("i915_params/reset", O_RDONLY);
	EXPECT(read(parameter, resets_before, sizeof(resets_before) - 1) > 0);
	atexit(allow_engine_resets);
	write_file(debugfs_path("i915_params/reset"), "1");

	batch_start_spinner(&spinner, fd, gem_engines, 0);
	write_file(debugfs_path("i915_wedged"), "2");
	batch_stop_spinning(&spinner);
	gem_wait(fd, spinner.handle);

	GEM_IOCTL(fd, GET_RESET_STATS, &stats);
	EXPECT_EQ(stats.batch_active + stats.batch_pending, 1);
	EXPECT_EVENTS(&capture,
		      EVENT(RESET, IS(GUILTY, stats.batch_active), IS(ENGINE, RCS0), OURS), 1);
	/* The GuC may also hold a request of the driver's own. */
	EXPECT_EVENTS(&capture, guc_schedules() ? EVENT(RESET, OURS) : EVENT(RESET), 1);
}

/* Any card will do, unless the user has chosen one. */
static void require_two_video_engines(void)
{
	char path[64];

	for (unsigned int card = 0; card < 8; card++) {
		snprintf(path, sizeof(path), "/sys/class/drm/card%u/engine/vcs1", card);
		if (!access(path, F_OK)) {
			setenv("I915_TRACE_CARD", (char[]){ (char)('0' + card), '\0' }, false);
			if (trace_card() == card)
				return;
		}
	}
	ktap_skip("this needs a GPU with two video engines");
}

/* One engine is held by more urgent work, so a balanced request must take the other. The GuC does not say so. */
static void balanced_request_is_on_the_engine_that_was_free(void)
{
	const uint32_t any = I915_TRACE_ENGINE(I915_ENGINE_CLASS_VIDEO,
					       I915_TRACE_INSTANCE_VIRTUAL);

	require_two_video_engines();
	for (unsigned int held = 0; held < 2; held++) {
		const uint32_t taken = I915_TRACE_ENGINE(I915_ENGINE_CLASS_VIDEO, held),
			       free = guc_schedules() ?
					      any :
					      I915_TRACE_ENGINE(I915_ENGINE_CLASS_VIDEO, !held);
		struct capture capture = capture_open("! submit,handover,retire");
		struct batch urgent, balanced;
		int fd = trace_gpu();

		batch_start_spinner(&urgent, fd, &gem_mapped_video,
				    gem_video_context_create(fd, 1u << held,
							     I915_CONTEXT_MAX_USER_PRIORITY));
		batch_start_spinner(&balanced, fd, &gem_mapped_video,
				    gem_video_context_create(fd, 3, 0));
		batch_stop_spinning(&balanced);
		gem_wait(fd, balanced.handle);
		batch_stop_spinning(&urgent);
		gem_wait(fd, urgent.handle);

		EXPECT_EVENTS(&capture, EVENT(SUBMIT, IS(ENGINE, taken), OURS), 1);
		EXPECT_EVENTS(&capture, EVENT(SUBMIT, IS(ENGINE, any), OURS), 1);
		EXPECT_EVENTS(&capture, EVENT(RETIRE, IS(ENGINE, taken), OURS), 1);
		EXPECT_EVENTS(&capture, EVENT(RETIRE, IS(ENGINE, free), OURS), 1);
		EXPECT_EQ(capture_find(&capture, EVENT(HANDOVER, IS(ENGINE, free), OURS))->ctx,
			  capture_find(&capture, EVENT(SUBMIT, IS(ENGINE, any), OURS))->ctx);
		close(capture.fd);
	}
}

/* Each batch runs until its context's own clock has passed 20 ms. */
static void runtime_is_the_contexts_own_clock(void)
{
	struct capture capture = capture_open("submit,runtime");
	int fd = trace_gpu(), khz = gpu_timestamp_hz(fd) / 1000;
	uint32_t context = gem_context_create(fd, 0), ctx, first, last = 0;
	struct batch batch;

	require_simulator("on Ice Lake that clock has a rate of its own");
	batch_init(&batch, fd, gem_engines);
	batch_run_for(&batch, 20000);
	for (int i = 0; i < 3; i++) {
		batch_submit(&batch, context, 0);
		gem_wait(fd, batch.handle);
		usleep(500000);
	}
	EXPECT_EVENTS(&capture, EVENT(SUBMIT, OURS), 3);
	ctx = capture_find(&capture, EVENT(SUBMIT, OURS))->ctx;
	/* The last sample is taken as the context is unpinned, or as xe's queue ends. */
	gem_context_destroy(fd, context);
	for (int i = 0;
	     i < 100 && !capture_count(&capture, EVENT(RUNTIME, IS(CTX, ctx), IS(SEQNO, 0))); i++) {
		usleep(50000);
		capture_drain(&capture);
	}
	EXPECT(capture_count(&capture, EVENT(RUNTIME, IS(CTX, ctx), IS(SEQNO, 0))) >= 1);

	first = GET(capture_find(&capture, EVENT(RUNTIME, IS(CTX, ctx))), TICKS);
	for_each_match(sample, &capture, EVENT(RUNTIME, IS(CTX, ctx))) {
		EXPECT_EQ(GET(sample, KHZ), khz);
		last = GET(sample, TICKS);
	}
	EXPECT((last - first) / khz >= 60 && (last - first) / khz < 500);
}

#define UNAWAITED 7

/*
 * Leaves finished requests that nobody waits for, with one behind them that keeps
 * the engine busy. Returns for how many ftrace saw an interrupt being asked for.
 */
static size_t leave_unawaited(struct capture *capture, struct batch *spinner)
{
	int fd = trace_gpu();
	uint32_t context = gem_context_create(fd, 0);
	struct batch first;
	size_t asked = 0;
	char text[64];

	ftrace_start("dma_fence_enable_signal");
	batch_start_spinner(&first, fd, gem_engines, context);
	for (int i = 1; i < UNAWAITED; i++)
		batch_submit(&first, context, 0);
	batch_init(spinner, fd, gem_engines);
	batch_spin(spinner, true);
	batch_submit(spinner, context, 0);
	batch_stop_spinning(&first);
	batch_wait_until_spinning(spinner);
	ftrace_stop();

	capture_drain(capture);
	for_each_match(submit, capture, EVENT(SUBMIT, OURS)) {
		snprintf(text, sizeof(text), " context=%u seqno=%u\n", submit->ctx, submit->seqno);
		asked += ftrace_count(text);
	}
	return asked;
}

static void prompt_completion_tells_of_requests_that_nobody_awaits(void)
{
	struct capture capture = capture_open("submit,complete,prompt_completion");
	struct batch spinner;

	require_i915();
	EXPECT_EQ(leave_unawaited(&capture, &spinner), UNAWAITED + 1);
	while (capture_count(&capture, EVENT(COMPLETE, OURS)) < UNAWAITED) {
		usleep(1000);
		capture_drain(&capture);
	}
	EXPECT_EVENTS(&capture, EVENT(COMPLETE, OURS), UNAWAITED);
	batch_stop_spinning(&spinner);
}

static void no_interrupt_is_asked_for_without_prompt_completion(void)
{
	struct capture capture = capture_open("submit,complete");
	struct batch spinner;

	require_i915();
	EXPECT_EQ(leave_unawaited(&capture, &spinner), 0);
	EXPECT_EVENTS(&capture, EVENT(SUBMIT, OURS), UNAWAITED + 1);
	batch_stop_spinning(&spinner);
}

int main(void)
{
	static const struct test tests[] = {
		TEST(requests_carry_engine_and_process),
		TEST(flush_joins_its_request),
		TEST(owner_is_named_with_submit_off),
		TEST(shared_context_never_blames_the_wrong_process),
		TEST(pause_in_tracing_never_blames_the_wrong_process),
		TEST(name_is_told_once_and_again_when_it_changes),
		TEST(preempted_request_is_handed_over_again),
		TEST(request_that_completed_meanwhile_is_not_handed_over),
		TEST(reset_names_the_guilty_request),
		TEST(thread_works_in_the_name_of_its_process),
		TEST(reset_of_the_whole_gpu_blames_whom_the_driver_does),
		TEST(balanced_request_is_on_the_engine_that_was_free),
		TEST(runtime_is_the_contexts_own_clock),
		TEST(prompt_completion_tells_of_requests_that_nobody_awaits),
		TEST(no_interrupt_is_asked_for_without_prompt_completion),
	};

	return RUN_TESTS(tests);
}
