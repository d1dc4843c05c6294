// SPDX-License-Identifier: MIT
/* Each event fires from the driver's own activity, as often as it should and with the right fields. */
#include <stdio.h>
#include <sys/prctl.h>
#include <sys/wait.h>

#include "../simgpu/workload/batch.h"
#include "lib/capture.h"

#define RCS0 I915_TRACE_ENGINE(I915_ENGINE_CLASS_RENDER, 0)
#define BCS0 I915_TRACE_ENGINE(I915_ENGINE_CLASS_COPY, 0)

static int gpu(void)
{
	return gem_open(trace_card());
}

/* Keeps only the first life of the object that @created began: an id is reused, as memory is. */
static void keep_one_life(struct capture *capture, const struct i915_trace_event *created)
{
	uint64_t obj = created->obj;
	size_t kept = 0;

	for (const struct i915_trace_event *r = created; r < capture->records + capture->count;
	     r++) {
		if (r->obj != obj)
			continue;
		capture->records[kept++] = *r;
		if (r->id == I915_TRACE_OBJECT_DESTROY)
			break;
	}
	capture->count = kept;
}

static void objects_are_counted_exactly(void)
{
	struct capture capture = capture_open("object_*");

	scenario_objects(gpu(), 7);
	EXPECT_EVENTS(&capture, EVENT(OBJECT_CREATE, IS(SIZE, PLAIN_BUFFER_SIZE), OURS), 7);
	EXPECT_EVENTS(&capture, EVENT(OBJECT_BIND, IS(PAGES, 37), IS(GGTT, false), OURS), 7);
	EXPECT_EVENTS(&capture, EVENT(OBJECT_UNBIND, IS(PAGES, 37)), 7);
	EXPECT_EVENTS(&capture, EVENT(OBJECT_DESTROY, IS(SIZE, PLAIN_BUFFER_SIZE)), 7);
}

static void object_events_tell_one_life_in_order(void)
{
	const struct pattern life[] = {
		EVENT(OBJECT_CREATE),
		EVENT(OBJECT_CHANGE_DOMAIN, IS(READ_DOMAINS, I915_GEM_DOMAIN_GTT),
		      IS(WRITE_DOMAIN, I915_GEM_DOMAIN_GTT)),
		EVENT(OBJECT_BIND),
		EVENT(OBJECT_CHANGE_DOMAIN, IS(WRITE_DOMAIN, I915_GEM_DOMAIN_RENDER)),
		EVENT(OBJECT_CHANGE_DOMAIN, IS(READ_DOMAINS, I915_GEM_DOMAIN_CPU),
		      IS(WRITE_DOMAIN, I915_GEM_DOMAIN_CPU)),
		EVENT(OBJECT_UNBIND),
		EVENT(OBJECT_DESTROY),
	};
	struct capture capture = capture_open("object_*");

	scenario_objects(gpu(), 1);
	EXPECT_EVENTS(&capture, EVENT(OBJECT_DESTROY, IS(SIZE, PLAIN_BUFFER_SIZE)), 1);
	keep_one_life(&capture,
		      capture_find(&capture, EVENT(OBJECT_CREATE, IS(SIZE, PLAIN_BUFFER_SIZE))));
	EXPECT_EQ(capture.count, sizeof(life) / sizeof(*life));
	for (size_t i = 0; i < capture.count; i++)
		EXPECT(pattern_matches(life[i], &capture.records[i]));
}

static void size_past_4_gib_shares_arg2_with_the_pid(void)
{
	struct capture capture = capture_open("object_create");
	const struct i915_trace_event *created;

	gem_create(gpu(), LARGE_BUFFER_SIZE);
	capture_drain(&capture);
	created = capture_find(&capture, EVENT(OBJECT_CREATE, OURS));
	EXPECT_EQ(created->arg1, 1 << 30);
	EXPECT_EQ(created->arg2, 1 << 22 | getpid());
}

static void tiled_fault_takes_a_fence(void)
{
	struct capture capture = capture_open("object_create,object_bind,object_get_fence,fault");
	uint64_t obj;

	require_simulator("GPUs from Gen12.5 on have no fence registers");
	scenario_fence(gpu());
	capture_drain(&capture);
	obj = capture_find(&capture, EVENT(OBJECT_CREATE, IS(SIZE, TILED_BUFFER_SIZE)))->obj;
	EXPECT_EVENTS(&capture, EVENT(FAULT, IS(OBJ, obj), IS(PAGE, 3), IS(WRITE, true)), 1);
	EXPECT_EVENTS(&capture, EVENT(OBJECT_BIND, IS(OBJ, obj), IS(GGTT, true)), 1);
	EXPECT_EVENTS(&capture, EVENT(OBJECT_GET_FENCE, IS(OBJ, obj), IS(TILING, I915_TILING_X)),
		      1);
}

static void requests_carry_engine_and_process(void)
{
	static const uint32_t once_each[] = { I915_TRACE_SUBMIT,     I915_TRACE_READY,
					      I915_TRACE_COMPLETE,   I915_TRACE_RETIRE,
					      I915_TRACE_WAIT_BEGIN, I915_TRACE_WAIT_END };
	struct capture capture = capture_open("submit,ready,complete,retire,wait_*");

	scenario_requests(gpu(), 3);
	for (unsigned int class = 0; class < GEM_ENGINE_COUNT; ++class) {
		for (size_t i = 0; i < sizeof(once_each) / sizeof(*once_each); i++) {
			struct pattern pattern = {
				once_each[i], { IS(ENGINE, I915_TRACE_ENGINE(class, 0)), OURS }
			};

			EXPECT_EVENTS(&capture, pattern, 3);
		}
	}
	EXPECT_EVENTS(&capture, EVENT(WAIT_BEGIN, IS(TID, gettid())), 12);
}

static void flush_joins_its_request(void)
{
	struct capture capture = capture_open("submit,flush");

	scenario_burst(gpu(), 5);
	EXPECT_EVENTS(&capture, EVENT(SUBMIT, OURS), 5);
	for_each_match(submit, &capture, EVENT(SUBMIT, OURS))
		EXPECT_EVENTS(&capture,
			      EVENT(FLUSH, IS(CTX, submit->ctx), IS(SEQNO, submit->seqno),
				    IS(INVALIDATE_DOMAINS, I915_TRACE_GPU_DOMAINS)),
			      1);
}

static void owner_is_named_with_submit_off(void)
{
	struct capture capture = capture_open("retire");

	scenario_burst(gpu(), 2);
	EXPECT_EVENTS(&capture, EVENT(RETIRE, OURS), 2);
	EXPECT_EVENTS(&capture, EVENT(TASK_NAME, OURS), 1);
}

static void shared_context_never_blames_the_wrong_process(void)
{
	struct capture capture = capture_open("retire");
	struct batch spinner, follower;
	int fd = gpu();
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

static void name_is_told_once_and_again_when_it_changes(void)
{
	struct capture capture = capture_open("submit");
	const struct i915_trace_event *name;
	int fd = gpu();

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

static void context_is_created_and_freed(void)
{
	int fd = gpu(); /* which makes a context of its own */
	struct capture capture = capture_open("context_*");
	uint64_t id;

	scenario_evict(fd);
	EXPECT_EVENTS(&capture, EVENT(CONTEXT_CREATE, OURS), 1);
	id = capture_find(&capture, EVENT(CONTEXT_CREATE, OURS))->obj;
	keep_one_life(&capture, capture_find(&capture, EVENT(CONTEXT_CREATE, OURS)));
	EXPECT_EVENTS(&capture, EVENT(CONTEXT_FREE, IS(CONTEXT_ID, id)), 1);
}

static void eviction_and_shrink_name_their_cause(void)
{
	struct capture capture = capture_open("evict,shrink");

	scenario_evict(gpu());
	scenario_shrink(trace_card());
	EXPECT_EVENTS(&capture, EVENT(EVICT, IS(WANTED, 1), OURS), 1);
	EXPECT_EVENTS(&capture, EVENT(SHRINK, IS(ALL, true), OURS), 1);
}

static void preempted_request_is_handed_over_again(void)
{
	struct capture capture = capture_open("submit,handover,preempt,complete");
	const struct i915_trace_event *low;
	size_t preemptions;

	require_simulator("under GuC the firmware preempts, unseen by the driver");
	scenario_preempt(gpu());
	EXPECT_EVENTS(&capture, EVENT(COMPLETE, OURS), 2);

	/* The driver's heartbeat may preempt it as well. */
	low = capture_find(&capture, EVENT(SUBMIT, OURS));
	preemptions = capture_count(&capture, EVENT(PREEMPT, IS(CTX, low->ctx), IS(ENGINE, RCS0)));
	EXPECT(preemptions >= 1);
	EXPECT_EVENTS(&capture, EVENT(HANDOVER, IS(CTX, low->ctx), OURS), preemptions + 1);
	EXPECT(capture_find(&capture, EVENT(COMPLETE, OURS))->ctx != low->ctx);
}

static void reset_names_the_guilty_request(void)
{
	struct capture capture = capture_open("submit,reset");
	const struct i915_trace_event *hung;

	require_simulator("this resets an engine");
	scenario_hang(gpu());
	EXPECT_EVENTS(&capture, EVENT(RESET, IS(GUILTY, true), IS(ENGINE, BCS0), OURS), 1);
	hung = capture_find(&capture, EVENT(SUBMIT, OURS));
	EXPECT_EVENTS(&capture, EVENT(RESET, IS(CTX, hung->ctx), IS(SEQNO, hung->seqno)), 1);
}

/* Leaves a finished request that nobody waits for ahead of one that keeps the engine busy. */
static size_t completions_seen_while_busy(const char *command)
{
	struct capture capture = capture_open(command);
	struct batch first, spinner;
	int fd = gpu();
	uint32_t context = gem_context_create(fd, 0);
	size_t seen;

	batch_init(&first, fd, gem_engines);
	batch_spin(&first, true);
	batch_init(&spinner, fd, gem_engines);
	batch_spin(&spinner, true);
	batch_submit(&first, context, 0);
	batch_submit(&spinner, context, 0);
	batch_stop_spinning(&first);
	batch_wait_until_spinning(&spinner);
	usleep(30000);

	capture_drain(&capture);
	seen = capture_count(&capture, EVENT(COMPLETE, OURS));
	batch_stop_spinning(&spinner);
	gem_wait(fd, spinner.handle);
	close(capture.fd);
	return seen;
}

/* The driver's own housekeeping signals the request now and then, so go by the majority. */
static void prompt_completion_tells_of_requests_that_nobody_awaits(void)
{
	size_t prompt = 0, lazy = 0;

	for (int i = 0; i < 7; i++) {
		prompt += completions_seen_while_busy("complete,prompt_completion");
		lazy += completions_seen_while_busy("complete");
	}
	printf("# seen in time: %zu of 7 with the switch, %zu without\n", prompt, lazy);
	EXPECT(prompt >= 4 && lazy <= 3);
}

static void stream_is_in_time_order_and_has_no_kernel_address(void)
{
	struct capture capture = capture_open("*");
	uint64_t time = 0;
	int fd = gpu();

	scenario_objects(fd, 5);
	scenario_requests(fd, 2);
	scenario_evict(fd);
	scenario_shrink(trace_card());
	EXPECT_EVENTS(&capture, EVENT(OBJECT_DESTROY, IS(SIZE, PLAIN_BUFFER_SIZE)), 5);

	for_each_record(record, &capture) {
		EXPECT(record->time >= time);
		time = record->time;
		EXPECT(record->obj >> 56 != 0xff && record->arg2 >> 24 != 0xff);
		EXPECT_EQ(record->minor, trace_card());
	}
}

int main(void)
{
	static const struct test tests[] = {
		TEST(objects_are_counted_exactly),
		TEST(object_events_tell_one_life_in_order),
		TEST(size_past_4_gib_shares_arg2_with_the_pid),
		TEST(tiled_fault_takes_a_fence),
		TEST(requests_carry_engine_and_process),
		TEST(flush_joins_its_request),
		TEST(owner_is_named_with_submit_off),
		TEST(shared_context_never_blames_the_wrong_process),
		TEST(name_is_told_once_and_again_when_it_changes),
		TEST(context_is_created_and_freed),
		TEST(eviction_and_shrink_name_their_cause),
		TEST(preempted_request_is_handed_over_again),
		TEST(reset_names_the_guilty_request),
		TEST(prompt_completion_tells_of_requests_that_nobody_awaits),
		TEST(stream_is_in_time_order_and_has_no_kernel_address),
	};

	return RUN_TESTS(tests);
}
