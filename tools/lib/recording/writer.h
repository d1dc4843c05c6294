/* SPDX-License-Identifier: MIT */
/* Writes a recording or, for the flight recorder, keeps its latest window in memory until saved. */
#ifndef RECORDING_WRITER_H
#define RECORDING_WRITER_H

#include <stdbool.h>
#include <zstd.h>

#include "recording/chunk.h"

/* The memory limit. Beyond it, the window is shorter than requested. */
#define WINDOW_BYTES_MAX ((size_t)256 << 20)

struct recording_part {
	/* If set, writes the context needed to decode @data alone to @out, and returns its size. */
	size_t (*describe)(void *context, const char *data, size_t size,
			   char out[CHUNK_CONTEXT_MAX]);
	void *context;
	uint64_t offset;
	uint64_t shift; /* added to offsets in the file */
	size_t size;
	char data[CHUNK_DATA_MAX] __attribute__((aligned(8)));
};

/* Initialise it with zeros. While @window_ns is set, chunks are kept in memory and not written. */
struct recording {
	int fd;
	uint64_t window_ns;
	bool keeps_saved; /* keep written chunks, to save them elsewhere if a write fails */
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
/* Details stay when the window moves on, until it is full of them. Later ones leave with the window. */
bool recording_is_full_of_details(const struct recording *recording);
void recording_forget_details(struct recording *recording);
void recording_flush(struct recording *recording);

/* Writes the window to @fd. Later chunks are written to @fd as they are flushed. */
void recording_save(struct recording *recording, int fd);
void recording_end(struct recording *recording);
/*
 * Goes back to keeping a window, after the end of a file that the caller has closed. The window
 * starts with that file's chunks from @since_ns on, so this needs @keeps_saved.
 */
void recording_restart(struct recording *recording, uint64_t window_ns, uint64_t since_ns);
void recording_free(struct recording *recording);

#endif
