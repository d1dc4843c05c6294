// SPDX-License-Identifier: MIT
#include "base/util.h"
#include "recording/trigger.h"
#include "../unit.h"

/* A thread has slept for 8 s, and is woken by a request that was submitted @age_ns before. */
static bool poll_triggers(uint64_t age_ns)
{
	static struct trigger trigger;
	struct event event = { 10 * NS_PER_S - age_ns, .id = I915_TRACE_SUBMIT };

	trigger = (struct trigger){ .wait_limit_ns = 100 * NS_PER_MS };
	event_set(&event, FIELD(CTX), 5);
	event_set(&event, FIELD(SEQNO), 2);
	trigger_see(&trigger, &event);

	event.time_ns += age_ns;
	event.id = I915_TRACE_FENCE_WAIT;
	event_set(&event, FIELD(VIA), I915_TRACE_VIA_SYNC_FILE);
	event_set(&event, FIELD(CALL), I915_TRACE_CALL_POLL);
	event_set(&event, FIELD(OUTCOME), I915_TRACE_SIGNALLED);
	event_set(&event, FIELD(ASLEEP_NS), 8 * NS_PER_S);
	trigger_see(&trigger, &event);
	trigger_free(&trigger);
	return *trigger.reason;
}

TEST(idle_event_loop_waits_only_from_the_submit)
{
	assert_false(poll_triggers(NS_PER_MS));
	assert_true(poll_triggers(101 * NS_PER_MS));
}

static void see_wait(struct trigger *trigger, uint32_t id, uint64_t time_ms)
{
	struct event event = { time_ms * NS_PER_MS, .id = id };

	event_set(&event, FIELD(TID), 7);
	trigger_see(trigger, &event);
}

TEST(long_wait_fires_once_and_the_next_fires_again)
{
	static struct trigger trigger = { .wait_limit_ns = 100 * NS_PER_MS };

	see_wait(&trigger, I915_TRACE_WAIT_BEGIN, 1000);
	assert_int_equal(trigger_due_ns(&trigger), 1100 * NS_PER_MS);
	trigger_check(&trigger, 1101 * NS_PER_MS);
	assert_true(*trigger.reason);
	assert_int_equal(trigger_due_ns(&trigger), NO_TIME);

	*trigger.reason = '\0';
	trigger_check(&trigger, 2000 * NS_PER_MS);
	see_wait(&trigger, I915_TRACE_WAIT_END, 3000);
	assert_false(*trigger.reason);

	see_wait(&trigger, I915_TRACE_WAIT_BEGIN, 4000);
	see_wait(&trigger, I915_TRACE_WAIT_END, 4101);
	assert_true(*trigger.reason);
	trigger_free(&trigger);
}

static bool open_job_triggers(uint32_t job)
{
	static struct trigger trigger;
	struct event event = { NS_PER_S, .id = I915_TRACE_SUBMIT };

	trigger = (struct trigger){ .request_limit_ns = 100 * NS_PER_MS };
	event_set(&event, FIELD(CTX), 5);
	event_set(&event, FIELD(JOB), job);
	trigger_see(&trigger, &event);
	trigger_check(&trigger, 2 * NS_PER_S);
	trigger_free(&trigger);
	return *trigger.reason;
}

TEST(long_running_job_has_no_end_to_be_late)
{
	assert_true(open_job_triggers(0));
	assert_false(open_job_triggers(I915_TRACE_JOB_LONG_RUNNING));
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(idle_event_loop_waits_only_from_the_submit),
		cmocka_unit_test(long_wait_fires_once_and_the_next_fires_again),
		cmocka_unit_test(long_running_job_has_no_end_to_be_late),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
