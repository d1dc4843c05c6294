/* SPDX-License-Identifier: MIT */
/* String helpers. Traced processes choose their own names, so escape names before output. */
#ifndef BASE_TEXT_H
#define BASE_TEXT_H

#include "base/util.h"

/* Returns the text after @prefix, or NULL if @text does not begin with @prefix. */
const char *text_after(const char *text, const char *prefix);

/* Truncates the result to fit @size. */
void text_append(char *text, size_t size, const char *format, ...) PRINTF(3, 4);
#define TEXT_APPEND(array, ...) text_append(array, sizeof(array), __VA_ARGS__)

/* Replaces newlines with spaces, and the final NUL with a newline. Returns the line's size. */
size_t text_end_line(char *text);

/* The buffer size that text_escape() or text_utf8() needs for @bytes. Both truncate to fit. */
#define TEXT_SIZE(bytes) (4 * (bytes) + 1)

/* Escapes \ and " with a backslash, and unprintable bytes as \xNN. Returns the end of @out. */
char *text_escape(char *out, size_t size, const char *raw);

/* Copies @raw, replacing each byte of invalid UTF-8 with U+FFFD. Returns @out. */
const char *text_utf8(char *out, size_t size, const char *raw);

#endif
