// SPDX-License-Identifier: MIT
#include <inttypes.h>
#include <stdio.h>

#include "output/writer.h"
#include "../unit.h"

static void check_against_printf(uint64_t value)
{
	char ours[96], theirs[96], *out = ours;

	out = put_text(put_decimal(out, value), " ");
	out = put_text(put_int(out, (int32_t)value), " ");
	out = put_text(put_hex(out, value, 4), " ");
	*put_hex(out, value, 8) = '\0';
	snprintf(theirs, sizeof(theirs), "%" PRIu64 " %d %04" PRIx64 " %08" PRIx64, value,
		 (int32_t)value, value, value);
	assert_string_equal(ours, theirs);
}

TEST(numbers_match_printf_at_every_change_of_length)
{
	for (uint64_t power = 1, i = 0; i < 20; i++, power *= 10) {
		check_against_printf(power - 1);
		check_against_printf(power);
	}
	for (int shift = 0; shift < 64; shift++) {
		check_against_printf(1ull << shift);
		check_against_printf(UINT64_MAX >> shift);
	}
}

TEST(random_numbers_match_printf)
{
	uint64_t seed = 1;

	for (int i = 0; i < 300000; i++)
		check_against_printf(next_random(&seed) >> i % 64);
}

TEST(writes_longer_than_the_buffer_arrive_whole)
{
	static char sent[3 * WRITER_BUFFER_SIZE + 5], received[sizeof(sent) + 1];
	static struct writer writer;
	FILE *file = tmpfile();
	uint64_t seed = 2;

	for (size_t i = 0; i < sizeof(sent); i++)
		sent[i] = (char)next_random(&seed);
	writer_init(&writer, fileno(file));
	writer_write(&writer, sent, sizeof(sent));
	writer_flush(&writer);

	rewind(file);
	assert_int_equal(fread(received, 1, sizeof(received), file), sizeof(sent));
	assert_memory_equal(sent, received, sizeof(sent));
	fclose(file);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(numbers_match_printf_at_every_change_of_length),
		cmocka_unit_test(random_numbers_match_printf),
		cmocka_unit_test(writes_longer_than_the_buffer_arrive_whole),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
