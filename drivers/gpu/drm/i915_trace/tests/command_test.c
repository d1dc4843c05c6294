// SPDX-License-Identifier: GPL-2.0 OR MIT
/* The module exports nothing, so its tests have their own copy of what they test. */
#include <kunit/test.h>

#include "../core/command.c"
#include "../core/events.c"

#define EVENT(name) I915_TRACE_EVENT(name)
#define WAITS	    (EVENT(WAIT_BEGIN) | EVENT(WAIT_END))

static int parse(const char *words, size_t length, struct i915_trace_command *command)
{
	char text[64] = "";

	memcpy(text, words, length);
	return i915_trace_command_parse(text, length, command);
}

static void words_are_taken_in_order(struct kunit *test)
{
	static const struct {
		const char *words;
		u64 before;
		u64 after;
	} cases[] = {
		{ "", WAITS, WAITS },
		{ " ,\t\r\n", WAITS, WAITS },
		{ "submit", WAITS, WAITS | EVENT(SUBMIT) },
		{ "+submit,-wait_end", WAITS, EVENT(SUBMIT) | EVENT(WAIT_BEGIN) },
		{ "!wait_*", WAITS | EVENT(RESET), EVENT(RESET) },
		{ "! reset", WAITS | EVENT(PROMPT_COMPLETION), EVENT(RESET) },
		{ "reset !", WAITS, 0 },
		{ "-reset reset", 0, EVENT(RESET) },
		{ "*", 0, I915_TRACE_ALL_EVENTS },
		{ "-*", I915_TRACE_SWITCHES, EVENT(PROMPT_COMPLETION) },
		{ "pr*", 0, EVENT(PREEMPT) | EVENT(PROCESS) },
		{ "prompt_completion", 0, EVENT(PROMPT_COMPLETION) },
	};
	struct i915_trace_command command;
	unsigned int i;

	for (i = 0; i < ARRAY_SIZE(cases); i++) {
		KUNIT_ASSERT_EQ(test, parse(cases[i].words, strlen(cases[i].words), &command), 0);
		KUNIT_EXPECT_EQ_MSG(test, i915_trace_command_apply(&command, cases[i].before),
				    cases[i].after, "'%s'", cases[i].words);
		KUNIT_EXPECT_EQ(test, command.on & command.off, 0);
	}
}

static void bad_word_fails_the_whole(struct kunit *test)
{
	static const char *const cases[] = { "submit nonsense", "-",	"+",
					     "--submit",	"loss", "mask",
					     "SUBMIT",		"x*",	"[" };
	struct i915_trace_command command;
	unsigned int i;

	for (i = 0; i < ARRAY_SIZE(cases); i++)
		KUNIT_EXPECT_EQ_MSG(test, parse(cases[i], strlen(cases[i]), &command), -EINVAL,
				    "'%s'", cases[i]);
	KUNIT_EXPECT_EQ(test, parse("submit\0reset", 12, &command), -EINVAL);
}

static struct kunit_case cases[] = {
	KUNIT_CASE(words_are_taken_in_order),
	KUNIT_CASE(bad_word_fails_the_whole),
	{},
};

static struct kunit_suite command_suite = { .name = "i915_trace_command", .test_cases = cases };
kunit_test_suite(command_suite);

MODULE_DESCRIPTION("KUnit tests for i915_trace");
MODULE_LICENSE("Dual MIT/GPL");
