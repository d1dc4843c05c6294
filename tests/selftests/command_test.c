// SPDX-License-Identifier: MIT
/* What writes do. */
#include <stdio.h>

#include "lib/capture.h"

#define ALL_EVENTS    0xffbfe1ffeull /* ids 1 to 12, 17 to 25, and 27 to 35 */
#define OBJECT_EVENTS 0x4000007eull
#define ONLY_XES      BIT_OF(OBJECT_MOVE)
#define ONLY_I915S                                                                 \
	(BIT_OF(OBJECT_CHANGE_DOMAIN) | BIT_OF(OBJECT_GET_FENCE) | BIT_OF(FLUSH) | \
	 BIT_OF(PREEMPT) | BIT_OF(SHRINK))
#define WAITS  (BIT_OF(WAIT_BEGIN) | BIT_OF(WAIT_END))
#define PROMPT BIT_OF(PROMPT_COMPLETION)

static ssize_t send_text(int fd, const char *text)
{
	return write(fd, text, strlen(text));
}

/* A mask has only what the driver can give. xe's completions are always prompt. */
static uint64_t as_given(uint64_t mask)
{
	if (!trace_is_xes())
		return mask & ~ONLY_XES;
	return (mask & ~ONLY_I915S) | (mask & BIT_OF(COMPLETE) ? PROMPT : 0);
}

static void words_are_taken_in_order(void)
{
	static const struct {
		const char *command;
		uint64_t mask;
	} steps[] = {
		{ "submit", BIT_OF(SUBMIT) },
		{ "+retire\n", BIT_OF(SUBMIT) | BIT_OF(RETIRE) },
		{ "-submit", BIT_OF(RETIRE) },
		{ "!retire, wait_*", WAITS },
		{ " \t,,\r\n", WAITS },
		{ "submit -submit -retire retire", WAITS | BIT_OF(RETIRE) },
		{ "!,wait_e?d", BIT_OF(WAIT_END) },
		{ "*\n", ALL_EVENTS },
		{ "-object_*", ALL_EVENTS & ~OBJECT_EVENTS },
		{ "prompt_completion", (ALL_EVENTS & ~OBJECT_EVENTS) | PROMPT },
		{ "-*", PROMPT },
		{ "!\n", 0 },
		{ "p*", BIT_OF(PREEMPT) | BIT_OF(PROCESS) },
	};
	struct capture capture = capture_open(NULL);

	for (size_t i = 0; i < sizeof(steps) / sizeof(*steps); i++) {
		EXPECT_EQ(send_text(capture.fd, steps[i].command), strlen(steps[i].command));
		EXPECT_EQ(capture_mask(&capture), as_given(steps[i].mask));
	}
}

static void bad_word_fails_the_whole_write(void)
{
	static const char *const commands[] = {
		"retire,nonsense", "! nothing_*", "+", "-", "--submit", "loss", "mask", "Submit",
	};
	struct capture capture = capture_open("submit");

	for (size_t i = 0; i < sizeof(commands) / sizeof(*commands); i++)
		EXPECT_ERRNO(send_text(capture.fd, commands[i]), EINVAL);
	EXPECT_ERRNO(write(capture.fd, "retire\0x", 8), EINVAL);
	EXPECT_EQ(capture_mask(&capture), BIT_OF(SUBMIT));
}

static void oversized_write_changes_nothing(void)
{
	struct capture capture = capture_open(NULL);
	char command[1026];

	snprintf(command, sizeof(command), "%-1025s", "submit");
	EXPECT_ERRNO(write(capture.fd, command, 1025), E2BIG);
	EXPECT_EQ(capture_mask(&capture), 0);
	EXPECT_EQ(write(capture.fd, command, 1024), 1024);
	EXPECT_EQ(capture_mask(&capture), BIT_OF(SUBMIT));
}

static void default_steers_only_readers_that_never_chose(void)
{
	struct capture follower = capture_open(NULL), chooser = capture_open("retire"), later;

	EXPECT_ERRNO(send_text(follower.fd, "nonsense"), EINVAL);
	trace_set_default("submit,-retire");
	later = capture_open(NULL);

	EXPECT_EQ(capture_mask(&follower), BIT_OF(SUBMIT));
	EXPECT_EQ(capture_mask(&later), BIT_OF(SUBMIT));
	EXPECT_EQ(capture_mask(&chooser), BIT_OF(RETIRE));
}

static void readers_choice_ends_with_it(void)
{
	struct capture capture = capture_open("submit");

	close(capture.fd);
	capture = capture_open(NULL);
	EXPECT_EQ(capture_mask(&capture), 0);
}

static void events_come_only_while_the_mask_has_them(void)
{
	struct capture capture = capture_open(NULL);
	int gpu = trace_gpu();
	uint64_t mask = 0;

	for (int i = 0; i < 3; i++) {
		trace_set_default("submit");
		scenario_burst(gpu, 4);
		trace_set_default("-submit");
		scenario_burst(gpu, 4);
	}
	EXPECT_EVENTS(&capture, EVENT(SUBMIT, OURS), 12);
	EXPECT_EVENTS(&capture, EVENT(MASK), 7);
	for_each_record(record, &capture) {
		mask = record->id == I915_TRACE_MASK ? record->obj : mask;
		EXPECT(record->id != I915_TRACE_SUBMIT || mask);
	}
}

int main(void)
{
	static const struct test tests[] = {
		TEST(words_are_taken_in_order),
		TEST(bad_word_fails_the_whole_write),
		TEST(oversized_write_changes_nothing),
		TEST(default_steers_only_readers_that_never_chose),
		TEST(readers_choice_ends_with_it),
		TEST(events_come_only_while_the_mask_has_them),
	};

	return RUN_TESTS(tests);
}
