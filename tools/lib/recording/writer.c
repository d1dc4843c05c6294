// SPDX-License-Identifier: MIT
#include "recording/writer.h"

#include <err.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/hash.h"
#include "base/text.h"

#define DETAIL_MAX	 1024
#define KEPT_DETAILS_MAX ((size_t)1 << 20)
/* Compression is half the cost of recording, and most of a window is never saved. */
#define RAW_WINDOW_MAX ((size_t)16 << 20)

_Static_assert(ZSTD_COMPRESSBOUND(CHUNK_CONTENT_MAX) <= CHUNK_PACKED_MAX, "any content must fit");

struct kept_chunk {
	struct kept_chunk *prev, *next;
	uint64_t next_offset;
	bool is_raw; /* @packed is not yet compressed */
	struct chunk_header header;
	char packed[];
};

static size_t size_of(const struct kept_chunk *chunk)
{
	return sizeof(chunk->header) + chunk->header.packed_size;
}

static struct kept_chunk *pack(struct recording *recording, const struct kept_chunk *raw)
{
	struct kept_chunk *chunk = xgrow(NULL, 1, sizeof(*chunk) + CHUNK_PACKED_MAX);
	size_t size;

	recording->packer = recording->packer ?: ZSTD_createCCtx();
	if (!recording->packer)
		errx(1, "out of memory");
	ZSTD_CCtx_setParameter(recording->packer, ZSTD_c_compressionLevel, 1);
	ZSTD_CCtx_setParameter(recording->packer, ZSTD_c_checksumFlag, 1);
	size = ZSTD_compress2(recording->packer, chunk->packed, CHUNK_PACKED_MAX, raw->packed,
			      raw->header.packed_size);
	if (ZSTD_isError(size))
		errx(1, "cannot compress: %s", ZSTD_getErrorName(size));

	*chunk = (struct kept_chunk){ .next_offset = raw->next_offset, .header = raw->header };
	chunk->header.packed_size = size;
	chunk->header.packed_check = chunk_check(chunk->packed, size);
	return xgrow(chunk, 1, sizeof(*chunk) + size);
}

/* The error state has the contents of any user's buffers. */
static void make_private(int fd)
{
	struct stat file;

	if (!fstat(fd, &file) && S_ISREG(file.st_mode))
		fchmod(fd, file.st_mode & S_IRWXU);
}

static void write_chunk(struct recording *recording, struct kept_chunk *kept)
{
	struct kept_chunk *chunk = kept->is_raw ? pack(recording, kept) : kept;
	const char *from = (const char *)chunk + offsetof(struct kept_chunk, header);
	uint64_t offset = chunk->header.offset;

	if (chunk->header.part == PART_ERROR_STATE)
		make_private(recording->fd);
	chunk->header.offset += recording->parts[chunk->header.part].shift;
	chunk->header.header_check = chunk_check(&chunk->header,
						 offsetof(struct chunk_header, header_check));

	for (size_t left = size_of(chunk); left && !recording->error;) {
		ssize_t written = write(recording->fd, from, left);

		if (written < 0) {
			recording->error = errno == EINTR ? 0 : errno;
			continue;
		}
		from += written;
		left -= written;
		recording->bytes += written;
	}
	chunk->header.offset = offset;
	if (chunk != kept)
		free(chunk);
}

/* Empties the part into a raw chunk. */
static struct kept_chunk *take_part(struct recording *recording, enum part kind)
{
	static char context[CHUNK_CONTEXT_MAX];
	struct recording_part *part = &recording->parts[kind];
	uint32_t context_size =
		part->describe ? part->describe(part->context, part->data, part->size, context) : 0;
	size_t size = sizeof(context_size) + context_size + part->size;
	struct kept_chunk *chunk = xgrow(NULL, 1, sizeof(*chunk) + size);

	*chunk = (struct kept_chunk){
		.next_offset = part->offset + part->size,
		.is_raw = true,
		.header = { CHUNK_MAGIC, CHUNK_VERSION, kind, size, monotonic_ns(),
			    .offset = part->offset },
	};
	memcpy(mempcpy(mempcpy(chunk->packed, &context_size, sizeof(context_size)), context,
		       context_size),
	       part->data, part->size);
	part->offset = chunk->next_offset;
	part->size = 0;
	return chunk;
}

static void drop_first(struct kept_chunk **list)
{
	struct kept_chunk *chunk = *list;

	DL_DELETE(*list, chunk);
	free(chunk);
}

/* @chunk must be the oldest of its part. */
static void drop_from_window(struct recording *recording, struct kept_chunk *chunk)
{
	if (chunk->header.part != PART_DETAILS)
		recording->parts[chunk->header.part].shift = CHUNK_WINDOW_OFFSET -
							     chunk->next_offset;
	DL_DELETE(recording->kept, chunk);
	free(chunk);
}

bool recording_is_full_of_details(const struct recording *recording)
{
	return recording->details_bytes >= KEPT_DETAILS_MAX;
}

/* Drops the chunks that have left the window, except for details. */
static void keep(struct recording *recording, struct kept_chunk *chunk)
{
	uint64_t now_ns = chunk->header.time_ns;

	if (chunk->header.part == PART_DETAILS && !recording_is_full_of_details(recording)) {
		recording->details_bytes += size_of(chunk);
		DL_APPEND(recording->kept_details, chunk);
		return;
	}

	DL_APPEND(recording->kept, chunk);
	if (!recording->window_ns)
		return;
	recording->bytes += size_of(chunk);
	while (recording->kept &&
	       (now_ns - recording->kept->header.time_ns > recording->window_ns ||
		recording->bytes > WINDOW_BYTES_MAX)) {
		recording->window_was_cut = recording->bytes > WINDOW_BYTES_MAX;
		recording->bytes -= size_of(recording->kept);
		drop_from_window(recording, recording->kept);
	}
}

static void flush_part(struct recording *recording, enum part kind)
{
	struct kept_chunk *raw = take_part(recording, kind), *chunk = raw;

	if (!recording->window_ns || recording->bytes >= RAW_WINDOW_MAX) {
		chunk = pack(recording, raw);
		free(raw);
	}
	if (!recording->window_ns)
		write_chunk(recording, chunk);
	if (recording->window_ns || recording->keeps_saved)
		keep(recording, chunk);
	else
		free(chunk);
}

/*
 * Flush all parts together, so that an inventory precedes the events that came after it, and the
 * events and the clock precede the spans that need them. An empty event chunk is written too, to
 * show that there were no events.
 */
void recording_flush(struct recording *recording)
{
	for (enum part part = 0; part < PARTS; part++) {
		if (part == PART_EVENTS && recording->parts[PART_BUFFERS].size)
			flush_part(recording, PART_BUFFERS);
		if (recording->parts[part].size || part == PART_EVENTS)
			flush_part(recording, part);
	}
}

void recording_add(struct recording *recording, enum part kind, const void *bytes, size_t size)
{
	struct recording_part *part = &recording->parts[kind];

	if (part->size + size > sizeof(part->data))
		recording_flush(recording);
	memcpy(part->data + part->size, bytes, size);
	part->size += size;
}

void recording_add_detail(struct recording *recording, const char *key, const char *value)
{
	char line[DETAIL_MAX];

	snprintf(line, sizeof(line), "%s=%s", key, value);
	recording_add(recording, PART_DETAILS, line, text_end_line(line));
}

void recording_forget_details(struct recording *recording)
{
	while (recording->kept_details)
		drop_first(&recording->kept_details);
	recording->details_bytes = 0;
}

static void drop_kept(struct recording *recording)
{
	while (recording->kept)
		drop_first(&recording->kept);
	recording_forget_details(recording);
}

void recording_save(struct recording *recording, int fd)
{
	struct kept_chunk *lists[2];

	if (recording->window_ns)
		recording_flush(recording);
	recording->fd = fd;
	recording->error = 0;
	recording->window_ns = recording->bytes = 0;

	lists[0] = recording->kept_details;
	lists[1] = recording->kept;
	for (size_t i = 0; i < ARRAY_SIZE(lists); i++)
		for (struct kept_chunk *chunk = lists[i]; chunk; chunk = chunk->next)
			write_chunk(recording, chunk);
	if (!recording->keeps_saved)
		drop_kept(recording);
}

void recording_end(struct recording *recording)
{
	recording_flush(recording);
	flush_part(recording, PART_END);
}

void recording_restart(struct recording *recording, uint64_t window_ns, uint64_t since_ns)
{
	struct kept_chunk *chunk, *next;

	recording->bytes = 0;
	DL_FOREACH_SAFE(recording->kept, chunk, next) {
		if (chunk->header.time_ns < since_ns || chunk->header.part == PART_DETAILS ||
		    chunk->header.part >= PART_END)
			drop_from_window(recording, chunk);
		else
			recording->bytes += size_of(chunk);
	}
	recording->window_ns = window_ns;
	recording->window_was_cut = false;
	recording->fd = -1;
}

void recording_free(struct recording *recording)
{
	drop_kept(recording);
	ZSTD_freeCCtx(recording->packer);
}
