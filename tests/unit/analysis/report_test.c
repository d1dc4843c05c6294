// SPDX-License-Identifier: MIT
/* Seeded properties of whole captures, from their bytes to the report. */
#include <stdio.h>
#include <sys/mman.h>
#include <unistd.h>

#include "analysis/report_read.h"
#include "model/source_open.h"
#include "output/report.h"
#include "../unit.h"

#define TRACE_SIZE 65536

/* Returns the report as JSON, or NULL. Every busy figure is checked on the way. */
static char *report_on(const void *bytes, size_t size)
{
	static const struct report_filter everything;
	static struct writer writer;
	struct report *report = report_new(&everything);
	int fd = memfd_create("capture", 0), ret;
	struct source *source;
	struct input input;
	char *json = NULL;

	assert_int_equal(pwrite(fd, bytes, size, 0), size);
	input_from_fd(&input, fd, "capture");
	ret = source_open(&input, &source);
	if (!ret) {
		ret = report_read(report, source, true, NULL);
		source->close(source);
	}

	if (!ret) {
		assert_true(report->usages.total.busy.total_ns <= report->scope.duration_ns);
		for (size_t i = 0; i < report->usages.engine_count; i++)
			assert_true(report->usages.engines[i]->usage.busy.total_ns <=
				    report->usages.total.busy.total_ns);
		writer_init(&writer, -1);
		report_print_json(report->figures, &writer);
		json = strndup(writer.buffer, writer.next - writer.buffer);
	}
	report_free(report);
	input_close(&input);
	return json;
}

/* With a @seed, each line's fields are in an order of their own. */
static size_t make_text(char *text, int requests, uint64_t seed)
{
	static const char *const events[] = {
		"add", "submit", "in", "wait_begin", "out", "wait_end"
	};
	char *end = text, fields[5][32];

	for (int i = 0; i < requests * 6; i++) {
		int request = i / 6, order[] = { 0, 1, 2, 3, 4 };

		snprintf(fields[0], sizeof(*fields), "dev=0");
		snprintf(fields[1], sizeof(*fields), "engine=%d:0", request % 3);
		snprintf(fields[2], sizeof(*fields), "ctx=%d", 10 + request % 3);
		snprintf(fields[3], sizeof(*fields), "seqno=%d", 100 + request);
		snprintf(fields[4], sizeof(*fields), i % 6 == 4 ? "completed?=1" : "tail=8");
		for (int k = 4; seed && k; k--) {
			int other = (int)(next_random(&seed) % (k + 1)), moved = order[other];

			order[other] = order[k];
			order[k] = moved;
		}
		end += sprintf(
			end, "  a task %d [001] 5.%06d: i915:i915_request_%s: %s, %s, %s, %s, %s\n",
			7 + request % 2, 37 * i, events[i % 6], fields[order[0]], fields[order[1]],
			fields[order[2]], fields[order[3]], fields[order[4]]);
	}
	return end - text;
}

TEST(field_order_changes_nothing)
{
	static char text[TRACE_SIZE];
	char *clean = report_on(text, make_text(text, 30, 0));

	assert_non_null(strstr(clean, "\"requests\": 30"));
	for (uint64_t seed = 1; seed <= 50; seed++) {
		char *shuffled = report_on(text, make_text(text, 30, seed));

		assert_string_equal(shuffled, clean);
		free(shuffled);
	}
	free(clean);
}

static void check_prefixes(const void *bytes, size_t first_event_end, size_t size)
{
	for (size_t cut = first_event_end; cut <= size; cut++) {
		char *json = report_on(bytes, cut);

		assert_non_null(json);
		free(json);
	}
}

TEST(any_prefix_of_text_that_holds_an_event_is_accepted)
{
	static char text[TRACE_SIZE];
	size_t size = make_text(text, 3, 9);

	check_prefixes(text, strchr(text, '\n') - text, size);
}

/* Events in no sensible order, about few enough requests that they meet. */
static void make_stream(struct i915_trace_event *records, size_t count, uint64_t seed)
{
	static const uint32_t ids[] = { 7, 7, 17, 18, 18, 19, 9, 9, 10, 11, 12, 1, 6, 2, 25, 13 };

	records[0] = (struct i915_trace_event){ .seqno = I915_TRACE_MAGIC };
	for (size_t i = 1; i < count; i++) {
		uint64_t bits = next_random(&seed);

		records[i] = (struct i915_trace_event){
			.time = records[i - 1].time + 20000 + (bits >> 54),
			.id = i == 1 ? I915_TRACE_SUBMIT : ids[bits % 16],
			.seqno = (bits >> 8) % 8 - 4,
			.ctx = 1 + (bits >> 16) % 3,
			.arg1 = I915_TRACE_ENGINE((bits >> 24) % 2, 0),
			.arg2 = (bits >> 32) % 3,
		};
	}
}

TEST(any_prefix_of_a_stream_that_holds_an_event_is_accepted)
{
	struct i915_trace_event records[40];

	make_stream(records, 40, 4);
	check_prefixes(records, 2 * sizeof(*records), sizeof(records));
}

TEST(senseless_events_never_make_busy_pass_the_duration)
{
	static const char *const names[] = { "add", "submit", "execute", "in",	       "in",
					     "out", "out",    "retire",	 "wait_begin", "wait_end" };
	static struct i915_trace_event records[2000];
	static char text[TRACE_SIZE];

	for (uint64_t seed = 1; seed <= 200; seed++) {
		uint64_t random = seed, bits;
		char *end = text, *json;

		make_stream(records, 2000, seed);
		json = report_on(records, sizeof(records));
		assert_non_null(json);
		free(json);

		for (int i = 0; i < 500; i++) {
			bits = next_random(&random);
			end += sprintf(
				end,
				"t-%d [0] 1.%06d: i915_request_%s: dev=0, engine=%d:0, ctx=%d, seqno=%d, completed?=%d\n",
				(int)(bits >> 40 & 1) + 1, 21 * i, names[bits % 10],
				(int)(bits >> 8 & 1), (int)(bits >> 16 & 3), (int)(bits >> 24 & 3),
				(int)(bits >> 32 & 1));
		}
		json = report_on(text, end - text);
		assert_non_null(json);
		free(json);
	}
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(field_order_changes_nothing),
		cmocka_unit_test(any_prefix_of_text_that_holds_an_event_is_accepted),
		cmocka_unit_test(any_prefix_of_a_stream_that_holds_an_event_is_accepted),
		cmocka_unit_test(senseless_events_never_make_busy_pass_the_duration),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
