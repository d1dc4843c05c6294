// SPDX-License-Identifier: MIT
#include "recording/chunk_reader.h"

#include <errno.h>
#include <inttypes.h>
#include <string.h>

#include "base/error.h"

#define MAGIC_SIZE   (sizeof(CHUNK_MAGIC) - 1)
#define WARNINGS_MAX 10

_Static_assert(sizeof(struct chunk_header) + CHUNK_PACKED_MAX <= INPUT_BUFFER_SIZE / 2,
	       "a chunk must fit");

bool chunks_begin_here(const struct input *input)
{
	size_t same = 0;

	for (size_t i = 0; i < MIN(MAGIC_SIZE, input_available(input)); i++)
		same += input->next[i] == CHUNK_MAGIC[i];
	return same >= MAGIC_SIZE - 1;
}

static void note_damage(struct chunks *chunks, uint64_t from)
{
	const struct input *input = chunks->input;

	if (++chunks->damaged_places <= WARNINGS_MAX)
		warning("%s is damaged from offset %" PRIu64 " to %" PRIu64
			", and that is left out%s",
			input->name, from, input_offset(input),
			chunks->damaged_places == WARNINGS_MAX ?
				"\nFurther damage is only counted." :
				"");
}

static bool is_sound(const struct chunk_header *header)
{
	return !memcmp(header->magic, CHUNK_MAGIC, MAGIC_SIZE) &&
	       header->header_check ==
		       chunk_check(header, offsetof(struct chunk_header, header_check));
}

/* Returns 1 with a valid header at input->next, 0 at the end, or an error. */
static int find_header(struct chunks *chunks, struct chunk_header *header)
{
	struct input *input = chunks->input;
	uint64_t from = input_offset(input);
	ssize_t have;

	while ((have = input_fill(input, sizeof(*header))) >= (ssize_t)sizeof(*header)) {
		memcpy(header, input->next, sizeof(*header));
		if (is_sound(header))
			break;
		input->next = memchr(input->next + 1, *CHUNK_MAGIC, have - 1) ?: input->end;
	}
	if (have >= 0 && input_offset(input) > from)
		note_damage(chunks, from);
	return have < 0 ? (int)have : have >= (ssize_t)sizeof(*header);
}

static bool unpack(struct chunks *chunks, const struct chunk_header *header, const char *packed,
		   struct chunk *chunk)
{
	uint32_t context_size;
	size_t size;

	if (chunk_check(packed, header->packed_size) != header->packed_check)
		return false;
	chunks->unpacker = chunks->unpacker ?: ZSTD_createDCtx();
	size = ZSTD_decompressDCtx(chunks->unpacker, chunks->content, CHUNK_CONTENT_MAX, packed,
				   header->packed_size);
	if (ZSTD_isError(size) || size < sizeof(context_size))
		return false;

	chunks->content[size] = '\0';
	size -= sizeof(context_size);
	memcpy(&context_size, chunks->content, sizeof(context_size));
	if (context_size > size)
		return false;
	*chunk = (struct chunk){ header->part,
				 header->time_ns,
				 chunks->content + sizeof(context_size),
				 context_size,
				 chunks->content + sizeof(context_size) + context_size,
				 .size = size - context_size };
	return true;
}

/* A flight recording starts in the middle of each part, and that gap does not count as loss. */
static void place(struct chunks *chunks, const struct chunk_header *header, struct chunk *chunk)
{
	uint64_t *offset = &chunks->offsets[chunk->part];

	chunk->after_gap = header->offset != *offset;
	if (header->offset >= CHUNK_WINDOW_OFFSET)
		*offset = MAX(*offset, CHUNK_WINDOW_OFFSET);
	if (header->offset > *offset)
		chunk->lost_bytes = header->offset - *offset;
	*offset = header->offset + chunk->size;
	chunks->is_complete = chunk->part == PART_END;

	chunks->last_ns = header->time_ns;
	if (chunk->part == PART_EVENTS && header->time_ns != chunks->events_ns[1]) {
		chunks->events_ns[0] = chunks->events_ns[1];
		chunks->events_ns[1] = header->time_ns;
	}
}

static int end(struct chunks *chunks)
{
	const struct input *input = chunks->input;

	if (!chunks->has_ended && !input->stopped &&
	    (!chunks->is_complete || input_available(input)))
		warning("%s is cut short at offset %" PRIu64
			"\nIts recorder was killed, ran out of disk or is still running.",
			input->name, input_offset(input));
	chunks->has_ended = true;
	return 0;
}

int chunks_next(struct chunks *chunks, struct chunk *chunk)
{
	struct input *input = chunks->input;
	struct chunk_header header;
	ssize_t ret = 0;

	while (!chunks->has_ended && (ret = find_header(chunks, &header)) > 0) {
		size_t size = sizeof(header) + MIN(header.packed_size, CHUNK_PACKED_MAX);
		uint64_t from = input_offset(input);

		if (header.version != CHUNK_VERSION)
			return fail(
				EINVAL,
				"%s is a recording of version %u, and this program reads version %u\nUse a newer i915-trace.",
				input->name, header.version, CHUNK_VERSION);
		ret = input_fill(input, size);
		if (ret < (ssize_t)size)
			break;

		input->next += size;
		if (header.packed_size > CHUNK_PACKED_MAX ||
		    !unpack(chunks, &header, input->next - header.packed_size, chunk)) {
			note_damage(chunks, from);
		} else if (header.part < PARTS) {
			place(chunks, &header, chunk);
			return 1;
		}
	}
	return ret < 0 ? (int)ret : end(chunks);
}

/* A recorder detaches before it writes its last events, so subtract the time that detaching took. */
uint64_t chunks_watched_until(const struct chunks *chunks)
{
	if (chunks->is_complete && chunks->events_ns[0] && chunks->last_ns >= chunks->events_ns[1])
		return chunks->events_ns[0] + (chunks->last_ns - chunks->events_ns[1]);
	return chunks->is_complete ? chunks->last_ns : chunks->events_ns[1];
}

void chunks_free(struct chunks *chunks)
{
	ZSTD_freeDCtx(chunks->unpacker);
}
