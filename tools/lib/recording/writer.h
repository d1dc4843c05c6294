/* SPDX-License-Identifier: MIT */
/* Writes a recording, or keeps its last stretch until it is wanted. */
#ifndef RECORDING_WRITER_H
#define RECORDING_WRITER_H

#include <stdbool.h>
#include <zstd.h>

#include "recording/chunk.h"

/* Past this, a window is shorter than was asked for. */
#define WINDOW_BYTES_MAX ((size_t)256 << 20)

struct recording_part {
	/* If set, stores what a reader needs to start at @data, and returns its size. */
	size_t (*describe)(void *context, const char *data, size_t size,
			   char out[CHUNK_CONTEXT_MAX]);
	void *context;
	uint64_t offset;
	uint64_t shift; /* added to offsets in the file */
	size_t size;
	char data[CHUNK_DATA_MAX] __attribute__((aligned(8)));
};

/* It starts zeroed. While @window_ns is set, chunks are kept and not written. */
struct recording {
	int fd;
	uint64_t window_ns;
	bool keeps_saved; /* so that it can all be saved again, somewhere else */
	int error; /* the first errno; nothing is written after it */
	uint64_t bytes; /* written or kept */
	bool window_was_cut;
	struct recording_part parts[PARTS];

	ZSTD_CCtx *packer;
	struct kept_chunk *kept;
	struct kept_chunk *kept_details;
	size_t details_bytes;
};

/* These bytes, at most CHUNK_DATA_MAX, stay together in one chunk. */
void recording_add(struct recording *recording, enum part part, const void *bytes, size_t size);
void recording_add_detail(struct recording *recording, const char *key, const char *value);
void recording_flush(struct recording *recording);

/* Writes the window to @fd, and goes on as any other recording. */
void recording_save(struct recording *recording, int fd);
void recording_end(struct recording *recording);
void recording_free(struct recording *recording);

#endif
