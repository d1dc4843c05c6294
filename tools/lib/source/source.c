// SPDX-License-Identifier: MIT
#include "source/source.h"

#include <errno.h>
#include <string.h>

#include "base/error.h"
#include "source/chunks.h"

#define SNIFF_SIZE sizeof(struct i915_trace_event)

/* clang-format off */
#define MAGIC(text) text, sizeof(text) - 1
/* clang-format on */

static const struct {
	const char *magic;
	size_t size;
	const char *what;
	const char *way_out;
} unreadable[] = {
	{ MAGIC("PERFILE2"), "a perf.data file", "perf script -i FILE --show-lost-events" },
	{ MAGIC("\x1f\x8b\x08"), "compressed with gzip", "zcat FILE" },
	{ MAGIC("\xfd"
		"7zXZ"),
	  "compressed with xz", "xzcat FILE" },
	{ MAGIC("\x28\xb5\x2f\xfd"), "compressed with zstd", "zstdcat FILE" },
	{ MAGIC("\xff\xfe"), "UTF-16 text", "iconv -f UTF-16 -t UTF-8 FILE" },
	{ MAGIC("\xfe\xff"), "UTF-16 text", "iconv -f UTF-16 -t UTF-8 FILE" },
};

static bool begins_with(const struct input *input, const char *magic, size_t size)
{
	return input_available(input) >= size && !memcmp(input->next, magic, size);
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

int source_open(struct input *input, struct source **source)
{
	ssize_t have = input_fill(input, SNIFF_SIZE);

	if (have < 0)
		return (int)have;
	if (chunks_begin_here(input))
		return recording_open(input, source);
	if (!have || has_stream_magic(input))
		return stream_open(input, source);
	if (begins_with(input, MAGIC("\x17\x08\x44tracing")))
		return trace_dat_open(input, source);

	if (begins_with(input, MAGIC("\0\0\1\0\0\0\x10\0")))
		return fail(EINVAL,
			    "%s is a recording of OA counters\nRead it with: i915-trace oa report",
			    input->name);

	for (size_t i = 0; i < ARRAY_SIZE(unreadable); i++)
		if (begins_with(input, unreadable[i].magic, unreadable[i].size))
			return fail(EINVAL, "%s is %s\nConvert it with: %s > TEXT", input->name,
				    unreadable[i].what, unreadable[i].way_out);

	/* Other binary input is most likely a stream, whose check says what is wrong with it. */
	return is_binary(input) ? stream_open(input, source) : trace_text_open(input, source);
}
