// SPDX-License-Identifier: MIT
/* A second in which a process is measured as half busy, beside what the driver's counters say. */
#include "analysis/report.h"
#include "../unit.h"

#define STEP_NS (10 * NS_PER_MS)
#define EVENTS	(COUNTING_EVENTS | EVENT_BIT(SUBMIT) | EVENT_BIT(PROMPT_COMPLETION))

static void add(struct report *report, uint32_t id, uint64_t time_ns, uint32_t seqno,
		uint64_t run_ns)
{
	struct event event = { time_ns, id, .comm = "game" };

	event_set(&event, FIELD(CTX), 5);
	event_set(&event, FIELD(SEQNO), seqno);
	if (id == I915_TRACE_RUNTIME) {
		event_set(&event, FIELD(TICKS), run_ns / NS_PER_US);
		event_set(&event, FIELD(KHZ), 1000);
	} else {
		event_set(&event, FIELD(ENGINE), I915_TRACE_ENGINE(0, 0));
		event_set(&event, FIELD(PID), 7);
	}
	assert_true(report_add(report, &event, EVENTS) >= 0);
}

/* Returns a bit for each check that agrees, the PMU's first. The note must name the others. */
static unsigned int agreements(double pmu_percent, double fdinfo_percent)
{
	static const struct report_filter everything;
	struct report *report = report_new(&everything);
	unsigned int agreed = 0, count = 0, noted = 0;

	for (uint32_t i = 1; i <= 100; i++) {
		uint64_t start_ns = NS_PER_S + i * STEP_NS, end_ns = start_ns + STEP_NS / 2;

		add(report, I915_TRACE_SUBMIT, start_ns, i, 0);
		add(report, I915_TRACE_RUNTIME, start_ns, i, (i - 1) * STEP_NS / 2);
		add(report, I915_TRACE_HANDOVER, start_ns, i, 0);
		add(report, I915_TRACE_RUNTIME, end_ns, i, i * STEP_NS / 2);
		add(report, I915_TRACE_COMPLETE, end_ns, i, 0);
		report_add_counter(report, &(struct counter_point){ end_ns, STEP_NS, 0, pmu_percent,
								    "rcs0.busy_percent", NULL });
		report_add_counter(report,
				   &(struct counter_point){ end_ns, STEP_NS, 7, fdinfo_percent,
							    "rcs.busy_percent", "game" });
	}
	assert_int_equal(report_finish(report), 0);

	for_each_row(row, report->figures, "cross_checks")
		agreed |= figure_at(row, "agrees")->number << count++;
	for_each_row(note, report->figures, "notes")
		noted |= !!strstr(note->text, "PMU says") | !!strstr(note->text, "fdinfo says")
								    << 1;
	assert_int_equal(count, 2);
	assert_int_equal(noted, ~agreed & 3);
	report_free(report);
	return agreed;
}

TEST(counters_that_are_close_agree)
{
	assert_int_equal(agreements(51, 49), 3);
}

TEST(a_counter_that_differs_is_named)
{
	assert_int_equal(agreements(60, 50), 2);
	assert_int_equal(agreements(50, 40), 1);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(counters_that_are_close_agree),
		cmocka_unit_test(a_counter_that_differs_is_named),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
