/* SPDX-License-Identifier: MIT */
/* The file that "record" writes. Documentation/recording-format.md describes it. */
#ifndef RECORDING_CHUNK_H
#define RECORDING_CHUNK_H

#include <stddef.h>
#include <stdint.h>

#define CHUNK_MAGIC   "\211i915rec"
#define CHUNK_VERSION 1

/* Small enough for a reader to check a whole chunk in its buffer. */
#define CHUNK_CONTEXT_MAX ((size_t)16 << 10)
#define CHUNK_DATA_MAX	  ((size_t)96 << 10)
#define CHUNK_CONTENT_MAX (sizeof(uint32_t) + CHUNK_CONTEXT_MAX + CHUNK_DATA_MAX)
#define CHUNK_PACKED_MAX  ((size_t)120 << 10)

/* A part's offsets start here if the flight recorder has dropped the part's beginning. */
#define CHUNK_WINDOW_OFFSET (1ull << 62)

/* Readers skip kinds that they do not know. */
enum part {
	PART_DETAILS,
	PART_EVENTS,
	PART_CLOCK,
	PART_COUNTERS,
	PART_OA,
	PART_MESA,
	PART_SPANS,
	PART_END,
	PART_ERROR_STATE,
	PART_KERNEL_LOG,
	PART_BUFFERS,
	PARTS,
};

struct chunk_header {
	char magic[8];
	uint16_t version;
	uint16_t part;
	uint32_t packed_size;
	uint64_t time_ns;
	uint64_t offset; /* bytes of this part's data in earlier chunks */
	uint32_t packed_check;
	uint32_t header_check; /* chunk_check() of the members above */
};

/* FNV-1a, which detects any single-byte change. */
static inline uint32_t chunk_check(const void *bytes, size_t size)
{
	uint32_t check = 0x811c9dc5;

	for (const uint8_t *byte = bytes; size--; byte++)
		check = (check ^ *byte) * 0x01000193;
	return check;
}

#endif
