// SPDX-License-Identifier: MIT
/* Follows trace-cmd.dat.v6(5) and trace-cmd.dat.v7(5). */
#include "import/trace_dat_options.h"

#include <stdint.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "base/util.h"

#define TAG_SIZE   10
#define PLACE_SIZE 16 /* a CPU's offset and size */
#define READS_MAX  200000

enum {
	OPTION_DONE = 0,
	OPTION_CPUSTAT = 2,
	OPTION_BUFFER = 3,
	OPTION_TRACECLOCK = 4,
	OPTION_CPUCOUNT = 8,
	OPTION_TSC2NSEC = 14,
};

/* After a failure, everything reads as 0. */
struct cursor {
	int fd;
	uint64_t at;
	unsigned int reads;
	bool has_failed;
};

static uint64_t number(struct cursor *cursor, size_t size)
{
	uint64_t value = 0;

	cursor->has_failed |= ++cursor->reads > READS_MAX ||
			      pread(cursor->fd, &value, size, (off_t)cursor->at) != (ssize_t)size;
	cursor->at += size;
	return cursor->has_failed ? 0 : value;
}

static void string(struct cursor *cursor, char *out, size_t size)
{
	ssize_t got = cursor->has_failed ? 0 : pread(cursor->fd, out, size - 1, (off_t)cursor->at);

	out[MAX(got, 0)] = '\0';
	cursor->at += strlen(out) + 1;
}

static void skip_string(struct cursor *cursor)
{
	char unused[256];

	string(cursor, unused, sizeof(unused));
}

static void skip_sized(struct cursor *cursor, size_t size_of_size)
{
	uint64_t size = number(cursor, size_of_size);

	cursor->at += size;
}

static void skip_formats(struct cursor *cursor)
{
	for (uint64_t count = number(cursor, 4); count && !cursor->has_failed; count--)
		skip_sized(cursor, 8);
}

static void skip_v6_headers(struct cursor *cursor)
{
	for (int header = 0; header < 2; header++) {
		skip_string(cursor);
		skip_sized(cursor, 8);
	}
	skip_formats(cursor);
	for (uint64_t systems = number(cursor, 4); systems && !cursor->has_failed; systems--) {
		skip_string(cursor);
		skip_formats(cursor);
	}
	skip_sized(cursor, 4); /* kallsyms */
	skip_sized(cursor, 4); /* printk's formats */
	skip_sized(cursor, 8); /* the tasks' names */
}

/* "flyrecord" and the CPUs' offsets are followed by a list of clocks, the active one in brackets. */
static void read_v6_clock(struct cursor cursor, uint64_t cpus, struct dat_buffer *buffer)
{
	char list[256];

	cursor.at += TAG_SIZE + cpus * PLACE_SIZE + 8;
	string(&cursor, list, sizeof(list));
	sscanf(strchrnul(list, '['), "[%15[-a-z0-9_]]", buffer->clock);
}

static struct dat_buffer *buffer_named(struct dat_options *options, const char *name)
{
	struct dat_buffer *buffer;

	for (size_t i = 0; i < options->buffer_count; i++)
		if (!strcmp(options->buffers[i].name, name))
			return &options->buffers[i];

	options->buffer_count += options->buffer_count < DAT_BUFFERS_MAX;
	buffer = &options->buffers[options->buffer_count - 1];
	snprintf(buffer->name, sizeof(buffer->name), "%s", name);
	return buffer;
}

static struct dat_buffer *read_buffer(struct dat_options *options, struct cursor *cursor)
{
	char name[sizeof(options->buffers->name)];

	string(cursor, name, sizeof(name));
	return buffer_named(options, name);
}

/*
 * trace-cmd may record an instance's clock as "local" whatever it was. The kernel's buffer
 * statistics reveal this, since only nanosecond clocks are printed with a decimal point.
 */
static void read_statistics(struct dat_options *options, struct cursor cursor)
{
	char text[512], after;
	const char *now;

	string(&cursor, text, sizeof(text));
	sscanf(text, " Buffer: %255s", options->statistics_of);
	now = strstr(text, "now ts:");
	if (now && sscanf(now, "now ts: %*[0-9]%c", &after) == 1 && after != '.')
		buffer_named(options, options->statistics_of)->counts_no_seconds = true;
}

static void read_v6(struct dat_options *options, struct cursor *cursor)
{
	bool has_clock = false;
	uint64_t cpus, id;
	char tag[TAG_SIZE];

	skip_v6_headers(cursor);
	cpus = number(cursor, 4);
	string(cursor, tag, sizeof(tag));

	while (!strcmp(tag, "options  ") && (id = number(cursor, 2))) {
		uint64_t size = number(cursor, 4);
		struct cursor body = *cursor;

		has_clock |= id == OPTION_TRACECLOCK;
		options->converts_tsc |= id == OPTION_TSC2NSEC;
		if (id == OPTION_CPUCOUNT && size > 8)
			options->thread_groups_offset = (off_t)cursor->at - 6;
		if (id == OPTION_BUFFER) {
			struct cursor data = { cursor->fd, .at = number(&body, 8) };

			read_v6_clock(data, cpus, read_buffer(options, &body));
		}
		if (id == OPTION_CPUSTAT)
			read_statistics(options, body);
		cursor->at += size;
	}
	if (has_clock)
		read_v6_clock(*cursor, cpus, buffer_named(options, ""));
}

/* Each section of options ends with the offset of the next. */
static void read_v7(struct dat_options *options, struct cursor *cursor)
{
	uint64_t section;

	skip_string(cursor); /* the compression's name and version */
	skip_string(cursor);
	while ((section = number(cursor, 8))) {
		uint64_t id;

		cursor->at = section + 16;
		while ((id = number(cursor, 2)) != OPTION_DONE) {
			uint64_t size = number(cursor, 4);
			struct cursor body = { cursor->fd, .at = cursor->at + 8 };

			options->converts_tsc |= id == OPTION_TSC2NSEC;
			if (id == OPTION_CPUSTAT)
				read_statistics(options, *cursor);
			if (id == OPTION_BUFFER) {
				struct dat_buffer *buffer = read_buffer(options, &body);

				string(&body, buffer->clock, sizeof(buffer->clock));
			}
			cursor->at += size;
		}
		cursor->at += 4;
	}
}

void dat_options_read(struct dat_options *options, int fd)
{
	struct cursor cursor = { fd, .at = strlen("\x17\x08\x44tracing") };
	char version[8];

	*options = (struct dat_options){ 0 };
	string(&cursor, version, sizeof(version));
	cursor.at += 6; /* the byte order, and the sizes of a long and of a page */
	if (!strcmp(version, "6"))
		read_v6(options, &cursor);
	else if (!strcmp(version, "7"))
		read_v7(options, &cursor);

	for (size_t i = 0; i < options->buffer_count && !options->converts_tsc; i++) {
		struct dat_buffer *buffer = &options->buffers[i];

		if (buffer->counts_no_seconds && dat_options_counts_ns(options, buffer->clock))
			strcpy(buffer->clock, "(not named)");
	}
}

const char *dat_options_clock(const struct dat_options *options, const char *buffer)
{
	for (size_t i = 0; i < options->buffer_count; i++)
		if (!strcmp(options->buffers[i].name, buffer))
			return options->buffers[i].clock;
	return "";
}

bool dat_options_counts_ns(const struct dat_options *options, const char *clock)
{
	static const char *const in_ns[] = { "",	 "local", "global", "perf",    "mono",
					     "mono_raw", "boot",  "tai",    "tsc2nsec" };

	for (size_t i = 0; i < ARRAY_SIZE(in_ns); i++)
		if (!strcmp(clock, in_ns[i]))
			return true;
	return options->converts_tsc && !strcmp(clock, "x86-tsc");
}
