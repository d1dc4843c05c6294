// SPDX-License-Identifier: MIT
/* A full ring accounts for every event. */
#include <stdio.h>
#include <stdlib.h>

#include "lib/capture.h"
#include "lib/ftrace.h"

static uint64_t lost_in(const struct capture *capture)
{
	uint64_t lost = 0;

	for_each_match(record, capture, EVENT(LOSS))
		lost += GET(record, LOST);
	return lost;
}

static struct capture open_tiny(const char *command)
{
	write_file(RING_SIZE_PARAMETER, "16");
	return capture_open(command);
}

static void loss_record_takes_the_place_of_the_gap(void)
{
	struct capture capture = open_tiny("submit");
	int gpu = trace_gpu();
	uint32_t seqno = 0, step;

	/* The header, two masks and the name leave room for 11. */
	scenario_burst(gpu, 100);
	capture_drain(&capture);
	EXPECT_EQ(capture_count(&capture, EVENT(SUBMIT)), 11);
	EXPECT(pattern_matches(EVENT(LOSS, IS(LOST, 89), IS(MISSED, 0)), &capture.records[16]));
	EXPECT_EQ(capture.count, 17);

	scenario_burst(gpu, 1);
	capture_drain(&capture);
	seqno = capture.records[15].seqno;
	step = seqno - capture.records[14].seqno;
	EXPECT(pattern_matches(EVENT(SUBMIT, IS(SEQNO, seqno + 90 * step)), &capture.records[17]));
}

static void mask_change_waits_for_room(void)
{
	struct capture capture = open_tiny("submit");

	scenario_burst(trace_gpu(), 20);
	EXPECT_EQ(write(capture.fd, "!", 1), 1);
	EXPECT_EQ(capture_mask(&capture), 0);
	EXPECT_EQ(capture.records[capture.count - 2].id, I915_TRACE_LOSS);
	EXPECT_EQ(lost_in(&capture), 9);
}

static void stalled_reader_costs_another_nothing(void)
{
	struct capture roomy = capture_open("submit"), stalled = open_tiny("submit");

	scenario_burst(trace_gpu(), 200);
	EXPECT_EVENTS(&roomy, EVENT(SUBMIT, OURS), 200);
	capture_drain(&stalled);
	EXPECT_EQ(lost_in(&roomy), 0);
	EXPECT_EQ(lost_in(&stalled), 189);
}

/* Returns once the driver has nothing more to say, so that both tracers see the same events. */
static void wait_for_silence(void)
{
	for (int i = 0; i < 3; i++)
		write_file(debugfs_path("i915_gem_drop_caches"),
			   "0x25c"); /* active, retire, free, idle, RCU */
}

static void delivered_plus_lost_equals_what_ftrace_counts(void)
{
	uint64_t delivered = 0;
	struct capture capture;
	int gpu;

	require_i915();
	require_simulator("this needs a GPU that nothing else uses");
	wait_for_silence();

	capture = open_tiny("submit,retire,wait_*,object_create,object_destroy,object_*bind");
	ftrace_start("i915_request_add i915_request_retire i915_request_wait_begin "
		     "i915_request_wait_end i915_gem_object_create i915_gem_object_destroy "
		     "i915_vma_bind i915_vma_unbind");

	gpu = trace_gpu();
	for (int stall = 0; stall < 5; stall++) {
		scenario_burst(gpu, 100);
		scenario_objects(gpu, 5);
		capture_drain(&capture);
	}
	wait_for_silence();
	ftrace_stop();
	capture_drain(&capture);

	for_each_record(record, &capture)
		delivered += !!(I915_TRACE_BIT(record->id) & I915_TRACE_ALL_EVENTS);
	printf("# %llu delivered, %llu lost, %llu in ftrace\n", (unsigned long long)delivered,
	       (unsigned long long)lost_in(&capture), (unsigned long long)ftrace_count(""));
	EXPECT(delivered && lost_in(&capture) > 1000);
	EXPECT_EQ(delivered + lost_in(&capture), ftrace_count(""));
}

int main(void)
{
	static const struct test tests[] = {
		TEST(loss_record_takes_the_place_of_the_gap),
		TEST(mask_change_waits_for_room),
		TEST(stalled_reader_costs_another_nothing),
		TEST(delivered_plus_lost_equals_what_ftrace_counts),
	};

	return RUN_TESTS(tests);
}
