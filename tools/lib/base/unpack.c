// SPDX-License-Identifier: MIT
#include "base/unpack.h"

#include <archive.h>
#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>

#include "base/error.h"

/* Enough for libarchive to detect the format, but no more than a live stream's header. */
#define FIRST_SIZE 32

struct unpacker {
	struct archive *archive;
	struct input packed;
	bool has_given; /* libarchive holds @packed's unread bytes until its next read */
};

static la_ssize_t give(struct archive *archive, void *context, const void **bytes)
{
	struct unpacker *unpacker = context;
	struct input *packed = &unpacker->packed;
	ssize_t have;

	if (unpacker->has_given && packed->end_offset < FIRST_SIZE)
		return 0;
	if (unpacker->has_given)
		packed->next = packed->end;
	unpacker->has_given = true;

	have = input_fill(packed, 1);
	if (have < 0)
		archive_set_error(archive, (int)-have, "%s", error_message());
	*bytes = packed->next;
	return MAX(have, -1);
}

static const char *why(const struct unpacker *unpacker)
{
	return archive_error_string(unpacker->archive) ?: "it ends early";
}

static ssize_t read_unpacked(struct input *input, char *out, size_t size)
{
	struct unpacker *unpacker = input->state;
	ssize_t got = input->is_cut_short ? 0 : archive_read_data(unpacker->archive, out, size);

	input->stopped = unpacker->packed.stopped;
	if (got < 0 && !input->stopped) {
		warning("%s is cut short or damaged, and only %" PRIu64
			" bytes can be unpacked from it: %s",
			input->name, input->end_offset, why(unpacker));
		input->is_cut_short = true;
	}
	return MAX(got, 0);
}

static void close_unpacked(struct input *input)
{
	struct unpacker *unpacker = input->state;

	archive_read_free(unpacker->archive);
	free(unpacker->packed.buffer);
	free(unpacker);
}

static int open_archive(struct unpacker *unpacker)
{
	struct archive *archive = unpacker->archive = archive_read_new();
	struct archive_entry *entry;

	archive_read_support_filter_bzip2(archive);
	archive_read_support_filter_gzip(archive);
	archive_read_support_filter_lz4(archive);
	archive_read_support_filter_lzma(archive);
	archive_read_support_filter_xz(archive);
	archive_read_support_filter_zstd(archive);
	archive_read_support_format_raw(archive);
	if (archive_read_open(archive, unpacker, NULL, give, NULL) != ARCHIVE_OK ||
	    archive_read_next_header(archive, &entry) != ARCHIVE_OK)
		return fail(EINVAL,
			    "%s is compressed, and is cut short or damaged: %s\nCopy it again.",
			    unpacker->packed.name, why(unpacker));
	return 0;
}

int input_unpack(struct input *input)
{
	ssize_t have = input_fill(input, FIRST_SIZE);
	struct unpacker *unpacker;
	int err;

	if (have <= 0)
		return (int)have;

	unpacker = xalloc(sizeof(*unpacker));
	unpacker->packed = *input;
	err = open_archive(unpacker);
	if (err || archive_filter_code(unpacker->archive, 0) == ARCHIVE_FILTER_NONE) {
		*input = unpacker->packed;
		archive_read_free(unpacker->archive);
		free(unpacker);
		return err;
	}

	input_from_fd(input, unpacker->packed.fd, unpacker->packed.name);
	input->was_interrupted = unpacker->packed.was_interrupted;
	input->read = read_unpacked;
	input->close = close_unpacked;
	input->state = unpacker;
	return 0;
}
