/* SPDX-License-Identifier: MIT */
/* Buffered output for millions of short lines, which stdio formats too slowly. */
#ifndef OUTPUT_WRITER_H
#define OUTPUT_WRITER_H

#include <stdint.h>
#include <string.h>

#include "base/util.h"

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "digits are shifted as words");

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

/* For the few lines whose speed does not matter. Cut at WRITER_LINE_MAX. */
void writer_printf(struct writer *writer, const char *format, ...) PRINTF(2, 3);

static inline void writer_put(struct writer *writer, const char *text)
{
	writer_write(writer, text, strlen(text));
}

/* Takes what was put from writer->next up to @end. */
static inline void writer_commit(struct writer *writer, char *end)
{
	writer->next = end;
	if (end >= writer->buffer + WRITER_BUFFER_SIZE)
		writer_flush(writer);
}

/* The put functions return the end of what they put, and may scribble up to 16 bytes past it. */

extern char four_digits[10000][4];

static ALWAYS_INLINE char *put_8_digits(char *out, uint32_t value)
{
	memcpy(out, four_digits[value / 10000], 4);
	memcpy(out + 4, four_digits[value % 10000], 4);
	return out + 8;
}

static ALWAYS_INLINE char *put_under_1e8(char *out, uint32_t value)
{
	uint32_t high, low;
	unsigned int zeros;
	uint64_t text;

	memcpy(&high, four_digits[value / 10000], 4);
	memcpy(&low, four_digits[value % 10000], 4);
	text = (uint64_t)low << 32 | high;
	zeros = __builtin_ctzll((text & 0x0f0f0f0f0f0f0f0f) | 1ull << 56) / 8;
	text >>= 8 * zeros;
	memcpy(out, &text, 8);
	return out + 8 - zeros;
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
		out = put_8_digits(out, value / e8 % e8);
	}
	return put_8_digits(out, value % e8);
}

static ALWAYS_INLINE char *put_int(char *out, int32_t value)
{
	*out = '-';
	return put_decimal(out + (value < 0), value < 0 ? -(int64_t)value : value);
}

/* As "%0*llx", for a @width of 1 to 16. */
static ALWAYS_INLINE char *put_hex(char *out, uint64_t value, unsigned int width)
{
	typedef uint64_t words __attribute__((vector_size(16)));
	typedef int8_t bytes __attribute__((vector_size(16)));
	unsigned int zeros = __builtin_clzll(value | 1ull << 4 * (width - 1)) / 4;
	words low = { __builtin_bswap64(value << 4 * zeros) };
	bytes digits = __builtin_shufflevector((bytes)(low >> 4), (bytes)low, 0, 16, 1, 17, 2, 18,
					       3, 19, 4, 20, 5, 21, 6, 22, 7, 23) &
		       15;

	digits += '0' + ((digits > 9) & ('a' - '9' - 1));
	memcpy(out, &digits, sizeof(digits));
	return out + sizeof(digits) - zeros;
}

static ALWAYS_INLINE char *put_text(char *out, const char *text)
{
	return mempcpy(out, text, strlen(text));
}

#endif
