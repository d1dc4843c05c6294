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

static void count(struct report *report, uint64_t time_ns, const char *name, uint32_t pid,
		  double percent)
{
	report_add_counter(report,
			   &(struct counter_point){ time_ns, STEP_NS, pid, percent, name, "game" });
}

/*
 * Returns a bit for each check that agrees, the PMU's first. The note must name the others.
 * @jump_percent is what the PMU catches up by as the GPU wakes, also on an engine that stays idle.
 */
static unsigned int agreements(double pmu_percent, double fdinfo_percent, double jump_percent)
{
	static const struct report_filter everything;
	struct report *report = report_new(&everything);
	unsigned int agreed = 0, checks = 0, noted = 0;

	report_add_detail(report, "submission", "guc");
	for (uint32_t i = 1; i <= 100; i++) {
		uint64_t start_ns = NS_PER_S + i * STEP_NS, end_ns = start_ns + STEP_NS / 2;

		add(report, I915_TRACE_SUBMIT, start_ns, i, 0);
		add(report, I915_TRACE_RUNTIME, start_ns, i, (i - 1) * STEP_NS / 2);
		add(report, I915_TRACE_HANDOVER, start_ns, i, 0);
		add(report, I915_TRACE_RUNTIME, end_ns, i, i * STEP_NS / 2);
		add(report, I915_TRACE_COMPLETE, end_ns, i, 0);
		count(report, end_ns, "rcs0.busy_percent", 0,
		      pmu_percent + (i == 1 ? jump_percent : 0));
		count(report, end_ns, "bcs0.busy_percent", 0, i == 1 ? jump_percent : 0);
		count(report, end_ns, "rcs.busy_percent", 7, fdinfo_percent);
	}
	assert_int_equal(report_finish(report), 0);

	for_each_row(row, report->figures, "cross_checks")
		agreed |= figure_at(row, "agrees")->number << checks++;
	for_each_row(note, report->figures, "notes")
		noted |= (strstr(note->text, "PMU says") ? 1 : 0) |
			 (strstr(note->text, "fdinfo says") ? 2 : 0);
	assert_int_equal(checks, 2);
	assert_int_equal(report->usages.engine_count, 1);
	assert_int_equal(noted, ~agreed & 3);
	report_free(report);
	return agreed;
}

TEST(counters_that_are_close_agree)
{
	assert_int_equal(agreements(51, 49, 0), 3);
}

TEST(a_counter_that_differs_is_named)
{
	assert_int_equal(agreements(60, 50, 0), 2);
	assert_int_equal(agreements(50, 40, 0), 1);
}

TEST(time_that_the_pmu_had_not_yet_told_is_no_work_of_the_recordings)
{
	assert_int_equal(agreements(50, 50, 2000), 3);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(counters_that_are_close_agree),
		cmocka_unit_test(a_counter_that_differs_is_named),
		cmocka_unit_test(time_that_the_pmu_had_not_yet_told_is_no_work_of_the_recordings),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
