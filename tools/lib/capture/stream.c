// SPDX-License-Identifier: MIT
#include "capture/stream.h"

#include <byteswap.h>
#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "base/error.h"

#define RECORD_SIZE sizeof(struct i915_trace_event)

#define PID_LIMIT      (1u << 22)
#define NAMES_PER_PAGE 256

struct name {
	char text[2 * I915_TRACE_NAME_PART_SIZE + 1];
	bool known;
};

struct stream {
	struct source source;
	struct input *input;
	struct i915_trace_event continuation;
	/* Indexed by pid, since a hash look-up for each event would double the time to decode. */
	struct name *names[PID_LIMIT / NAMES_PER_PAGE];
};

static __attribute__((cold, noinline)) void note_name(struct stream *stream,
						      const struct i915_trace_event *record)
{
	uint32_t pid = i915_trace_get(record, FIELD(PID));
	struct name **page = &stream->names[pid / NAMES_PER_PAGE], *name;
	char *part;

	if (!*page)
		*page = xalloc(NAMES_PER_PAGE * sizeof(**page));
	name = &(*page)[pid % NAMES_PER_PAGE];

	if (record->id == I915_TRACE_TASK_NAME)
		*name = (struct name){ .known = true };
	part = record->id == I915_TRACE_TASK_NAME ? name->text :
						    name->text + I915_TRACE_NAME_PART_SIZE;
	memcpy(mempcpy(part, &record->obj, sizeof(record->obj)), &record->arg1,
	       sizeof(record->arg1));
}

static const char *find_name(const struct stream *stream, uint32_t pid)
{
	const struct name *page = stream->names[pid / NAMES_PER_PAGE];

	return page && page[pid % NAMES_PER_PAGE].known ? page[pid % NAMES_PER_PAGE].text : NULL;
}

static ALWAYS_INLINE void decode_field(const struct i915_trace_event *record, struct event *event,
				       enum i915_trace_field field, enum i915_trace_style style)
{
	uint64_t value = i915_trace_get(record, field);

	event->value[field] = value;
	if (value || (field != FIELD(LOST) && style != I915_TRACE_STYLE_OPTIONAL &&
		      style != I915_TRACE_STYLE_ENGINE && style != I915_TRACE_STYLE_NAME &&
		      style != I915_TRACE_STYLE_EVENT))
		event->known |= 1ull << field;
}

#define DECODE_FIELD(name, key, style, ...)                                                     \
	if (fields & I915_TRACE_F(name))                                                        \
		decode_field(I915_TRACE_F_CONTINUED &I915_TRACE_F(name) ? more : record, event, \
			     FIELD(name), I915_TRACE_STYLE_##style);

/* With constant @fields this compiles to a few shifts for each kind of event. */
static ALWAYS_INLINE void decode_fields(const struct i915_trace_event *record,
					const struct i915_trace_event *more, struct event *event,
					uint64_t fields)
{
	I915_TRACE_FIELDS(DECODE_FIELD)
}

#define DECODE_EVENT(id, name, label, suffix, args, extras)            \
	case I915_TRACE_##id:                                          \
		decode_fields(record, more, event, (args) | (extras)); \
		if (((args) | (extras)) & I915_TRACE_F_CONTINUED)      \
			*more = (struct i915_trace_event){ 0 };        \
		break;

static ALWAYS_INLINE bool decode_record(const struct i915_trace_event *record,
					struct i915_trace_event *more, struct event *event)
{
	event->known = 0;
	switch (record->id) { /* NOLINTBEGIN(bugprone-branch-clone) */
		I915_TRACE_EVENTS(DECODE_EVENT)
	default: /* NOLINTEND(bugprone-branch-clone) */
		if (record->id == I915_TRACE_CONTINUATION)
			*more = *record;
		return false;
	}
	event->time_ns = record->time;
	event->id = record->id;
	event->device = record->minor;
	return true;
}

bool stream_decode(const struct i915_trace_event *record, struct i915_trace_event *continuation,
		   struct event *event)
{
	event->comm = NULL;
	return decode_record(record, continuation, event);
}

static struct i915_trace_event encode(const struct event *event, uint32_t id, uint64_t fields)
{
	struct i915_trace_event record = { event->time_ns, event->device, .id = id };

	for_each_bit(field, event->known & fields)
		i915_trace_set(&record, field, event->value[field]);
	return record;
}

struct i915_trace_event stream_encode(const struct event *event)
{
	const struct event_type *type = &event_types[event->id];

	return encode(event, event->id, (type->args | type->extras) & ~I915_TRACE_F_CONTINUED);
}

bool stream_encode_continuation(const struct event *event, struct i915_trace_event *record)
{
	uint64_t fields = event_types[event->id].extras & I915_TRACE_F_CONTINUED;

	*record = encode(event, I915_TRACE_CONTINUATION, fields);
	return fields;
}

static bool decode(struct stream *stream, const struct i915_trace_event *record,
		   struct event *event)
{
	if (!decode_record(record, &stream->continuation, event)) {
		if (record->id == I915_TRACE_TASK_NAME || record->id == I915_TRACE_TASK_NAME_TAIL)
			note_name(stream, record);
		return false;
	}
	event->comm = event_has(event, FIELD(PID)) ? find_name(stream, event->value[FIELD(PID)]) :
						     NULL;
	return true;
}

static __attribute__((cold, noinline)) int refill(struct stream *stream)
{
	struct input *input = stream->input;
	ssize_t have = input_fill(input, RECORD_SIZE);

	if (have < 0)
		return (int)have;
	if ((size_t)have >= RECORD_SIZE)
		return 1;

	if (have && !input->stopped)
		warning("%s is cut short: the record at offset %" PRIu64
			" has %zd of its %zu bytes",
			input->name, input_offset(input), have, RECORD_SIZE);
	stream->source.is_cut_short |= have && !input->stopped;
	input->next = input->end;
	return 0;
}

static int stream_next(struct source *source, struct event *event)
{
	struct stream *stream = container_of(source, struct stream, source);
	struct input *input = stream->input;
	const struct i915_trace_event *record;

	do {
		if (input_available(input) < RECORD_SIZE) {
			int more = refill(stream);

			if (more <= 0)
				return more;
		}
		/* The buffer is aligned, and is only ever consumed in whole records. */
		record = (const void *)input->next;
		input->next += RECORD_SIZE;
	} while (!decode(stream, record, event));
	return 1;
}

static void stream_close(struct source *source)
{
	struct stream *stream = container_of(source, struct stream, source);

	for (size_t i = 0; i < ARRAY_SIZE(stream->names); i++)
		free(stream->names[i]);
	free(stream);
}

#define HOW_TO_CAPTURE \
	"Save one, from its first byte, with: cat /sys/kernel/debug/dri/0/i915_trace > FILE"

static int check_header(const char *name, const struct i915_trace_event *header)
{
	if (header->id != I915_TRACE_HEADER)
		return fail(
			EINVAL,
			"%s is not an i915_trace stream: its first record has id %u, not %u\n" HOW_TO_CAPTURE,
			name, header->id, I915_TRACE_HEADER);
	if (header->seqno == bswap_32(I915_TRACE_MAGIC))
		return fail(EINVAL,
			    "%s has its magic in the wrong byte order\n"
			    "Streams are little-endian; copy it again without converting it.",
			    name);
	if (header->seqno != I915_TRACE_MAGIC)
		return fail(
			EINVAL,
			"%s is not an i915_trace stream: its magic is 0x%08x, not %#x\n" HOW_TO_CAPTURE,
			name, header->seqno, I915_TRACE_MAGIC);
	if (header->arg1 != I915_TRACE_VERSION)
		return fail(EINVAL,
			    "%s has stream version %u, and this program reads version %u\n"
			    "Use the i915-trace that came with the module that made it.",
			    name, header->arg1, I915_TRACE_VERSION);
	return 0;
}

int stream_open(struct input *input, struct source **source)
{
	ssize_t have = input_fill(input, RECORD_SIZE);
	struct i915_trace_event header;
	struct stream *stream;
	int err;

	if (have < 0)
		return (int)have;
	if (!have)
		return fail(ENODATA, "%s is empty\n" HOW_TO_CAPTURE, input->name);
	if ((size_t)have < RECORD_SIZE)
		return fail(EINVAL,
			    "%s ends after %zd bytes, inside the %zu-byte header\n" HOW_TO_CAPTURE,
			    input->name, have, RECORD_SIZE);

	memcpy(&header, input->next, RECORD_SIZE);
	input->next += RECORD_SIZE;
	err = check_header(input->name, &header);
	if (err)
		return err;

	stream = xalloc(sizeof(*stream));
	stream->input = input;
	stream->source = (struct source){
		.next = stream_next,
		.close = stream_close,
		.kind = "i915_trace stream",
		.simulated = header.arg2 == SIMULATED_SUBSYSTEM,
	};
	*source = &stream->source;
	return 0;
}
