// SPDX-License-Identifier: MIT
#include "recording/part_reader.h"

#include <errno.h>
#include <string.h>

#include "base/error.h"
#include "base/event.h"
#include "oa/records.h"

#define TEXT_LOSS "\n[i915-trace: a part is missing here]\n"

static void put(struct part_input *part, const void *bytes, size_t size)
{
	memcpy(part->bytes + part->size, bytes, size);
	part->size += size;
}

/* The count of lost events is approximate: it includes any lost task-name records. */
static void put_loss(struct part_input *part, const struct chunk *chunk)
{
	const struct oa_record_header buffer_lost = { OA_RECORD_BUFFER_LOST, 0,
						      sizeof(buffer_lost) };
	struct i915_trace_event loss = { 0 };

	if (part->part > PART_END) {
		put(part, TEXT_LOSS, strlen(TEXT_LOSS));
		return;
	}
	if (part->part == PART_OA) {
		put(part, &buffer_lost, sizeof(buffer_lost));
		return;
	}
	memcpy(&loss, chunk->context, MIN(sizeof(loss), chunk->context_size));
	loss = (struct i915_trace_event){ loss.time, loss.minor, I915_TRACE_LOSS,
					  .obj = chunk->lost_bytes / sizeof(loss) };
	put(part, &loss, sizeof(loss));
}

/* After a gap, each event chunk needs the names in its context. A loss cannot precede the header. */
static void take(struct part_input *part, const struct chunk *chunk)
{
	part->next = part->size = 0;
	part->had_gap |= chunk->after_gap;
	if (chunk->lost_bytes && part->has_begun)
		put_loss(part, chunk);
	if (chunk->after_gap || (part->had_gap && part->part == PART_EVENTS))
		put(part, chunk->context, chunk->context_size);
	if (chunk->lost_bytes && !part->has_begun)
		put_loss(part, chunk);
	put(part, chunk->data, chunk->size);
	part->has_begun |= part->size > 0;
}

/* Appends a loss record with a count of 0, which means unknown. */
static void put_cut(struct part_input *part)
{
	struct i915_trace_event last = { 0 };

	if (part->part == PART_EVENTS && part->size >= sizeof(last))
		memcpy(&last, part->bytes + part->size - sizeof(last), sizeof(last));
	last.time = MAX(last.time, part->chunks.events_ns[1]);
	part->next = part->size = 0;
	put_loss(part, &(struct chunk){ .context = (char *)&last, .context_size = sizeof(last) });
	part->marks_cut = false;
}

static ssize_t read_part(struct input *input, char *out, size_t size)
{
	struct part_input *part = container_of(input, struct part_input, input);
	struct chunk chunk;

	while (part->next == part->size) {
		int ret = chunks_next(&part->chunks, &chunk);

		if (!ret && part->marks_cut && part->has_begun && !part->chunks.is_complete)
			put_cut(part);
		else if (ret <= 0)
			return ret;
		else if (chunk.part == part->part)
			take(part, &chunk);
		else if (part->other)
			part->other(part, &chunk);
	}
	size = MIN(size, part->size - part->next);
	memcpy(out, part->bytes + part->next, size);
	part->next += size;
	return (ssize_t)size;
}

void part_open(struct part_input *part, struct input *recording, enum part kind)
{
	input_from_fd(&part->input, -1, recording->name);
	part->input.read = read_part;
	part->chunks.input = recording;
	part->part = kind;
}

int part_check(struct part_input *part)
{
	ssize_t have = input_fill(&part->input, 1);

	if (have)
		return (int)MIN(have, 0);
	if (part->part > PART_END)
		return fail(
			ENODATA,
			"%s has no %s\nThat is kept only if the GPU was reset during the recording.",
			part->input.name,
			part->part == PART_ERROR_STATE ? "error state" :
							 "lines of the kernel's log");
	if (part->part == PART_OA)
		return fail(ENODATA, "%s has no OA reports\nRecord with --oa.", part->input.name);
	return fail(ENODATA, "%s has no events that can be read\nRecord again.", part->input.name);
}

void part_close(struct part_input *part)
{
	input_close(&part->input);
	chunks_free(&part->chunks);
}
