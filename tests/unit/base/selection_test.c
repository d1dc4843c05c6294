// SPDX-License-Identifier: MIT
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "base/error.h"
#include "base/event.h"
#include "base/selection.h"
#include "../unit.h"

static uint64_t with_option(const char *words)
{
	struct selection selection = { 0 };

	assert_int_equal(selection_parse_option(&selection, words), 0);
	return ((I915_TRACE_ALL_EVENTS & ~selection.off) | selection.on) & ~IMPORTED_EVENT_BITS;
}

TEST(bare_first_name_means_only_these)
{
	assert_int_equal(with_option("submit,wait_*"), 1 << 7 | 1 << 11 | 1 << 12);
	assert_int_equal(with_option("object_*, -object_bind"), 0x4000007a);
}

TEST(signed_first_name_changes_the_rest)
{
	assert_int_equal(with_option("-object_*"), 0xfbbfe1f80);
	assert_int_equal(with_option("+submit"), 0xffbfe1ffe);
	assert_int_equal(with_option("prompt_completion"), 1ull << 63 | 0xffbfe1ffe);
	assert_int_equal(with_option("prompt_completion,-flush"), 1ull << 63 | 0xffbfe1efe);
}

TEST(bad_word_is_named_with_the_good_ones)
{
	struct selection selection = { 0 };

	assert_int_equal(selection_parse(&selection, "submit,-sumbit"), -EINVAL);
	assert_non_null(strstr(error_message(), "'-sumbit'"));
	assert_non_null(strstr(error_message(), "object_create object_bind"));
}

TEST(longest_command_fits_in_one_write)
{
	struct selection selection = { 0 }, again = { 0 };
	char *command;

	assert_int_equal(selection_parse(&selection, "! retire"), 0);
	command = selection_command(&selection);
	assert_in_range(strlen(command), 1, I915_TRACE_COMMAND_MAX);
	assert_int_equal(selection_parse(&again, command), 0);
	assert_int_equal(again.on, selection.on);
	assert_int_equal(again.off, selection.off & ~IMPORTED_EVENT_BITS);
	free(command);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(bare_first_name_means_only_these),
		cmocka_unit_test(signed_first_name_changes_the_rest),
		cmocka_unit_test(bad_word_is_named_with_the_good_ones),
		cmocka_unit_test(longest_command_fits_in_one_write),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
