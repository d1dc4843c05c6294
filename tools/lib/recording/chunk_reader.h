/* SPDX-License-Identifier: MIT */
/* The sound chunks of a recording. Damage gets a warning, and is stepped over. */
#ifndef RECORDING_CHUNK_READER_H
#define RECORDING_CHUNK_READER_H

#include <zstd.h>

#include "base/input.h"
#include "recording/chunk.h"

/* It lasts until the next is read. */
struct chunk {
	enum part part;
	uint64_t time_ns;
	const char *context;
	size_t context_size;
	char *data; /* with a NUL after it */
	size_t size;
	bool after_gap; /* the data before it is not in the file */
	uint64_t lost_bytes; /* how much of that is because of damage */
};

/* It starts zeroed but for its input. */
struct chunks {
	struct input *input;
	uint64_t damaged_places;
	bool is_complete; /* the recorder ended it properly */
	bool has_ended;
	uint64_t last_ns; /* when the last chunk was made */
	uint64_t events_ns[2]; /* the same of the last two of events, the later second */

	uint64_t offsets[PARTS];
	ZSTD_DCtx *unpacker;
	char content[CHUNK_CONTENT_MAX + 1];
};

/* @input must have been filled. One wrong byte is allowed for. */
bool chunks_begin_here(const struct input *input);

/* Returns 1 for a chunk, 0 at the end, or an error. */
int chunks_next(struct chunks *chunks, struct chunk *chunk);
/* Until when the chunks so far show that the recorder was watching. */
uint64_t chunks_watched_until(const struct chunks *chunks);
void chunks_free(struct chunks *chunks);

#endif
