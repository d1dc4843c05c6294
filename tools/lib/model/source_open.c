// SPDX-License-Identifier: MIT
#include "model/source_open.h"

#include <errno.h>
#include <string.h>

#include "base/error.h"
#include "base/unpack.h"
#include "capture/stream.h"
#include "import/import.h"
#include "recording/chunk_reader.h"
#include "recording/reader.h"

#define SNIFF_SIZE sizeof(struct i915_trace_event)

/* clang-format off */
#define MAGIC(text) text, sizeof(text) - 1
/* clang-format on */

#define CONVERT "\nConvert it with: "
#define UNPACK	"\nUnpack it, and give the capture that is in it."

static const struct {
	size_t offset;
	const char *magic;
	size_t size;
	const char *what;
} unreadable[] = {
	{ 0, MAGIC("PERFILE2"),
	  "a perf.data file" CONVERT "perf script -i FILE --show-lost-events > TEXT" },
	{ 0, MAGIC("\xff\xfe"), "UTF-16 text" CONVERT "iconv -f UTF-16 -t UTF-8 FILE > TEXT" },
	{ 0, MAGIC("\xfe\xff"), "UTF-16 text" CONVERT "iconv -f UTF-16 -t UTF-8 FILE > TEXT" },
	{ 0, MAGIC("\0\0\1\0\0\0\x10\0"),
	  "a recording of OA counters\nRead it with: i915-trace oa report" },
	{ 0, MAGIC("\4\0\0\0\0\0\x10\0"),
	  "a recording of OA counters\nRead it with: i915-trace oa report" },
	{ 0, MAGIC("PK\3\4"), "a zip archive" UNPACK },
	{ 0, MAGIC("7z\xbc\xaf"), "a 7z archive" UNPACK },
	{ 257, MAGIC("ustar"), "a tar archive" UNPACK },
};

static bool has_at(const struct input *input, size_t offset, const char *magic, size_t size)
{
	return input_available(input) >= offset + size &&
	       !memcmp(input->next + offset, magic, size);
}

/* A stream begins with a time, which can look like any magic. */
static bool has_stream_magic(const struct input *input)
{
	const uint32_t magic = I915_TRACE_MAGIC;

	return input_available(input) >= SNIFF_SIZE &&
	       !memcmp(input->next + offsetof(struct i915_trace_event, seqno), &magic,
		       sizeof(magic));
}

/* Any record has several zero bytes, and text may have a stray one. */
static bool is_binary(const struct input *input)
{
	unsigned int zeros = 0;

	for (size_t i = 0; i < MIN(input_available(input), SNIFF_SIZE); i++)
		zeros += !input->next[i];
	return zeros >= 3;
}

static int open_by_content(struct input *input, struct source **source)
{
	ssize_t have = input_fill(input, SNIFF_SIZE);

	if (have < 0)
		return (int)have;
	if (chunks_begin_here(input))
		return recording_open(input, source);
	if (!have || has_stream_magic(input))
		return stream_open(input, source);
	if (has_at(input, 0, MAGIC("\x17\x08\x44tracing")))
		return trace_dat_open(input, source);

	for (size_t i = 0; i < ARRAY_SIZE(unreadable); i++)
		if (has_at(input, unreadable[i].offset, unreadable[i].magic, unreadable[i].size))
			return fail(EINVAL, "%s is %s", input->name, unreadable[i].what);

	/* Other binary input is most likely a stream, whose check says what is wrong with it. */
	return is_binary(input) ? stream_open(input, source) : trace_text_open(input, source);
}

int source_open(struct input *input, struct source **source)
{
	ssize_t have = input_fill(input, SNIFF_SIZE);
	int err = (int)MIN(have, 0);

	if (!err && !has_stream_magic(input))
		err = input_unpack(input);
	err = err ?: open_by_content(input, source);
	if (!err)
		(*source)->input = input;
	return err;
}
