/* SPDX-License-Identifier: MIT */
/* Reads a recording's intact chunks. Damaged ranges are skipped with a warning. */
#ifndef RECORDING_CHUNK_READER_H
#define RECORDING_CHUNK_READER_H

#include <zstd.h>

#include "base/input.h"
#include "recording/chunk.h"

/* The pointers are valid until the next chunk is read. */
struct chunk {
	enum part part;
	uint64_t time_ns;
	const char *context;
	size_t context_size;
	char *data; /* with a NUL after it */
	size_t size;
	bool after_gap; /* this part's preceding data is missing from the file */
	uint64_t lost_bytes; /* how much of the missing data was lost to damage */
};

/* Set @input before the first call, and zero the other members. */
struct chunks {
	struct input *input;
	uint64_t damaged_places;
	bool is_complete; /* the last chunk read was PART_END */
	bool has_ended;
	uint64_t last_ns; /* when the last chunk was made */
	uint64_t events_ns[2]; /* when the last two event chunks were made, oldest first */

	uint64_t offsets[PARTS];
	ZSTD_DCtx *unpacker;
	char content[CHUNK_CONTENT_MAX + 1];
};

/* Whether @input starts with CHUNK_MAGIC, allowing one wrong byte. Call input_fill() first. */
bool chunks_begin_here(const struct input *input);

/* Returns 1 for a chunk, 0 at the end, or an error. */
int chunks_next(struct chunks *chunks, struct chunk *chunk);
/* Returns the time up to which, by the chunks read so far, the recorder was receiving events. */
uint64_t chunks_watched_until(const struct chunks *chunks);
void chunks_free(struct chunks *chunks);

#endif
