// SPDX-License-Identifier: MIT
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/util.h"
#include "recording/chunk_reader.h"
#include "recording/writer.h"
#include "../unit.h"

/* 24 MiB of them, which is past the size at which a window begins to compress. */
#define NUMBERS (3ull << 20)

static void add_numbers(struct recording *recording, uint64_t from, uint64_t to)
{
	for (uint64_t number = from; number < to; number++)
		recording_add(recording, PART_EVENTS, &number, sizeof(number));
}

static void expect_file_of(struct recording *recording, uint64_t from, uint64_t to)
{
	static struct chunks chunks;
	struct input input;
	struct chunk chunk;

	recording_save(recording, memfd_create("recording", 0));
	recording_end(recording);
	lseek(recording->fd, 0, SEEK_SET);
	input_from_fd(&input, recording->fd, "recording");
	memset(&chunks, 0, sizeof(chunks));
	chunks.input = &input;
	while (chunks_next(&chunks, &chunk) > 0) {
		assert_int_equal(chunk.lost_bytes, 0);
		for (size_t at = 0; at < chunk.size; at += sizeof(from), from++)
			assert_memory_equal(chunk.data + at, &from, sizeof(from));
	}
	assert_int_equal(from, to);
	assert_true(chunks.is_complete && !chunks.damaged_places);
	chunks_free(&chunks);
	input_close(&input);
}

TEST(large_window_is_saved_whole_and_the_next_starts_after_it)
{
	static struct recording recording = { .window_ns = NO_TIME, .keeps_saved = true };

	add_numbers(&recording, 0, NUMBERS);
	assert_in_range(recording.bytes, 16 << 20, 20 << 20);
	expect_file_of(&recording, 0, NUMBERS);

	recording_restart(&recording, NO_TIME, NO_TIME);
	add_numbers(&recording, NUMBERS, NUMBERS + 10);
	expect_file_of(&recording, NUMBERS, NUMBERS + 10);
	recording_free(&recording);
}

static mode_t mode_of(int fd)
{
	struct stat file;

	assert_int_equal(fstat(fd, &file), 0);
	return file.st_mode & ACCESSPERMS;
}

TEST(every_file_with_an_error_state_is_private)
{
	static struct recording recording = { .window_ns = NO_TIME, .keeps_saved = true };

	recording_save(&recording, memfd_create("first", 0));
	assert_true(mode_of(recording.fd) & S_IROTH);
	recording_add(&recording, PART_ERROR_STATE, "secret", 6);
	recording_flush(&recording);
	assert_int_equal(mode_of(recording.fd) & ~S_IRWXU, 0);

	recording_save(&recording, memfd_create("rescued", 0));
	assert_int_equal(mode_of(recording.fd) & ~S_IRWXU, 0);
	recording_free(&recording);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(large_window_is_saved_whole_and_the_next_starts_after_it),
		cmocka_unit_test(every_file_with_an_error_state_is_private),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
