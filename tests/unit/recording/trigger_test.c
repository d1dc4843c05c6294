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

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(idle_event_loop_waits_only_from_the_submit),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
