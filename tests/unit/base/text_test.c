// SPDX-License-Identifier: MIT
#include "base/text.h"
#include "output/csv.h"
#include "../unit.h"

#include <string.h>

#define BAD "\xef\xbf\xbd"

static const char *as_cell(const char *raw)
{
	static char cell[CSV_CELL_SIZE];

	*csv_put_text(cell, raw) = '\0';
	return cell;
}

TEST(escaped_text_is_printable_ascii)
{
	char out[64];

	text_escape(out, sizeof(out), "a\"\\\033[m\n\x7f\x9b");
	assert_string_equal(out, "a\\\"\\\\\\x1b[m\\x0a\\x7f\\x9b");
}

TEST(invalid_utf8_is_replaced_and_valid_kept)
{
	char out[64];

	assert_string_equal(text_utf8(out, sizeof(out), "é€😀"), "é€😀");
	assert_string_equal(text_utf8(out, sizeof(out), "cut\xe2\x82"), "cut" BAD BAD);
	assert_string_equal(text_utf8(out, sizeof(out), "\xc0\xaf"), BAD BAD);
	assert_string_equal(text_utf8(out, sizeof(out), "\xed\xa0\x80"), BAD BAD BAD);
	assert_string_equal(text_utf8(out, sizeof(out), "\xf4\x90\x80\x80"), BAD BAD BAD BAD);
}

TEST(long_text_is_cut_inside_its_buffer)
{
	char raw[2000] = "", out[17];

	memset(raw, '\1', sizeof(raw) - 1);
	assert_int_equal(text_escape(out, sizeof(out), raw) - out, 16);
	assert_in_range(strlen(text_utf8(out, sizeof(out), raw)), 12, 16);
	assert_in_range(strlen(as_cell(raw)), 1000, CSV_CELL_SIZE - 1);
}

TEST(csv_cell_is_never_a_formula_or_two_cells)
{
	assert_string_equal(as_cell("Web Content"), "Web Content");
	assert_string_equal(as_cell("a,\"b\""), "\"a,\"\"b\"\"\"");
	assert_string_equal(as_cell("=1+1"), "'=1+1");
	assert_string_equal(as_cell(" @a,b"), "\"' @a,b\"");
	assert_string_equal(as_cell("\t=1\n\xc2\x9b"), "\\x09=1\\x0a\\x9b");
	assert_string_equal(as_cell(""), "");
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(escaped_text_is_printable_ascii),
		cmocka_unit_test(invalid_utf8_is_replaced_and_valid_kept),
		cmocka_unit_test(long_text_is_cut_inside_its_buffer),
		cmocka_unit_test(csv_cell_is_never_a_formula_or_two_cells),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
