// SPDX-License-Identifier: MIT
/*
 * A recording. No mutation would pass its checks, so the input is pieces with SEPARATOR between,
 * each made into a sound chunk: a part, a gap, a context's size, and the content. Part 255 is left raw.
 */
#include <stdlib.h>
#include <zstd.h>

#include "harness.h"
#include "recording/chunk.h"

#define SEPARATOR  "\xfe\xfd"
#define PIECES_MAX 32

static char *put_chunk(char *out, const uint8_t *piece, size_t size, uint64_t offsets[256])
{
	static char content[CHUNK_CONTENT_MAX];
	static ZSTD_CCtx *packer;
	struct chunk_header header = { CHUNK_MAGIC, CHUNK_VERSION, .part = piece[0] };
	uint32_t context_size = piece[2];

	size = MIN(size - 3, CHUNK_DATA_MAX);
	memcpy(mempcpy(content, &context_size, sizeof(context_size)), piece + 3, size);
	packer = packer ?: ZSTD_createCCtx();
	header.packed_size = ZSTD_compressCCtx(packer, out + sizeof(header), CHUNK_PACKED_MAX,
					       content, sizeof(context_size) + size, 1);
	header.offset = offsets[header.part] + (piece[1] ? 1ull << piece[1] % 64 : 0);
	offsets[header.part] = header.offset + size - context_size;
	header.packed_check = chunk_check(out + sizeof(header), header.packed_size);
	header.header_check = chunk_check(&header, offsetof(struct chunk_header, header_check));
	return (char *)mempcpy(out, &header, sizeof(header)) + header.packed_size;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	static char file[(PIECES_MAX + 1) * (sizeof(struct chunk_header) + CHUNK_PACKED_MAX)];
	const uint8_t *end = data + size;
	uint64_t offsets[256] = { 0 };
	char *out = put_chunk(file, (const uint8_t[3]){ 0 }, 3, offsets);

	for (int pieces = 0; pieces < PIECES_MAX && data < end; pieces++) {
		const uint8_t *next = memmem(data, end - data, SEPARATOR, strlen(SEPARATOR)) ?: end;

		if (next - data >= 3 && *data == 255)
			out = mempcpy(out, data + 1,
				      MIN((size_t)(next - data) - 1, CHUNK_PACKED_MAX));
		else if (next - data >= 3)
			out = put_chunk(out, data, next - data, offsets);
		data = next == end ? end : next + strlen(SEPARATOR);
	}
	harness_capture(file, out - file);
	return 0;
}
