/* SPDX-License-Identifier: MIT */
/* Buffered output for millions of short lines, which stdio formats too slowly. */
#ifndef OUTPUT_WRITER_H
#define OUTPUT_WRITER_H

#include <endian.h>
#include <stdint.h>
#include <string.h>

#include "base/util.h"

#define WRITER_BUFFER_SIZE ((size_t)64 << 10)
#define WRITER_LINE_MAX	   ((size_t)4 << 10)

/* There is always room for WRITER_LINE_MAX bytes at @next. */
struct writer {
	int fd;
	int error; /* the first errno; nothing is written after it */
	char *next;
	char buffer[WRITER_BUFFER_SIZE + WRITER_LINE_MAX];
};

void writer_init(struct writer *writer, int fd);
void writer_flush(struct writer *writer);
void writer_write(struct writer *writer, const char *bytes, size_t size);

/* Takes what was put from writer->next up to @end. */
static inline void writer_commit(struct writer *writer, char *end)
{
	writer->next = end;
	if (end >= writer->buffer + WRITER_BUFFER_SIZE)
		writer_flush(writer);
}

/* The put functions return the end of what they put, and may scribble up to 8 bytes past it. */

/* The eight decimal digits of @value, as byte values, with the first in the low byte. */
static ALWAYS_INLINE uint64_t decimal_digits(uint32_t value)
{
	uint64_t fours = value / 10000 | (uint64_t)(value % 10000) << 32;
	uint64_t high = fours * 10486 >> 20 & 0x7f0000007f;
	uint64_t twos = (fours - high * 100) << 16 | high;
	uint64_t tens = twos * 103 >> 10 & 0x000f000f000f000f;

	return (twos - tens * 10) << 8 | tens;
}

static ALWAYS_INLINE char *put_digits(char *out, uint64_t digits, unsigned int skipped)
{
	uint64_t text = htole64((digits | 0x3030303030303030) >> 8 * skipped);

	memcpy(out, &text, sizeof(text));
	return out + sizeof(text) - skipped;
}

static ALWAYS_INLINE char *put_under_1e8(char *out, uint32_t value)
{
	uint64_t digits = decimal_digits(value);

	return put_digits(out, digits, __builtin_ctzll(digits | 1ull << 56) / 8);
}

static ALWAYS_INLINE char *put_decimal(char *out, uint64_t value)
{
	const uint64_t e8 = 100000000;

	if (value < e8)
		return put_under_1e8(out, value);

	if (value < e8 * e8) {
		out = put_under_1e8(out, value / e8);
	} else {
		out = put_under_1e8(out, value / e8 / e8);
		out = put_digits(out, decimal_digits(value / e8 % e8), 0);
	}
	return put_digits(out, decimal_digits(value % e8), 0);
}

static ALWAYS_INLINE char *put_int(char *out, int32_t value)
{
	*out = '-';
	return put_decimal(out + (value < 0), value < 0 ? -(int64_t)value : value);
}

static ALWAYS_INLINE char *put_hex32(char *out, uint32_t value, unsigned int count)
{
	uint64_t nibbles = (value | (uint64_t)value << 16) & 0x0000ffff0000ffff, letters;

	nibbles = (nibbles | nibbles << 8) & 0x00ff00ff00ff00ff;
	nibbles = (nibbles | nibbles << 4) & 0x0f0f0f0f0f0f0f0f;
	letters = (nibbles + 0x0606060606060606) >> 4 & 0x0101010101010101;
	nibbles += 0x3030303030303030 + letters * ('a' - '9' - 1);
	nibbles = htobe64(nibbles << 8 * (8 - count));
	memcpy(out, &nibbles, sizeof(nibbles));
	return out + count;
}

/* As "%0*llx", for a @width of 1 to 8. */
static ALWAYS_INLINE char *put_hex(char *out, uint64_t value, unsigned int width)
{
	unsigned int count = (67 - __builtin_clzll(value | 1)) / 4;

	if (count > 8)
		return put_hex32(put_hex32(out, value >> 32, count - 8), value, 8);
	return put_hex32(out, value, count > width ? count : width);
}

static ALWAYS_INLINE char *put_text(char *out, const char *text)
{
	return mempcpy(out, text, strlen(text));
}

#endif
