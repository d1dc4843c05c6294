/* SPDX-License-Identifier: MIT */
/* Strings. Names in a trace are bytes that some process chose, and must be made safe to pass on. */
#ifndef BASE_TEXT_H
#define BASE_TEXT_H

#include "base/util.h"

/* What follows @prefix, or NULL if @text does not begin with it. */
const char *text_after(const char *text, const char *prefix);

/* What does not fit is cut. */
void text_append(char *text, size_t size, const char *format, ...) PRINTF(3, 4);
#define TEXT_APPEND(array, ...) text_append(array, sizeof(array), __VA_ARGS__)

/* Makes one line of @text: its own line ends become spaces, and its NUL a line end. Returns the size. */
size_t text_end_line(char *text);

/* Room for what either of the next two makes of @bytes bytes. Output that does not fit is cut. */
#define TEXT_SIZE(bytes) (4 * (bytes) + 1)

/* Printable ASCII, with \xNN for other bytes and \ before \ and ". Returns the end. */
char *text_escape(char *out, size_t size, const char *raw);

/* Valid UTF-8, with U+FFFD for each byte that is not. Returns @out. */
const char *text_utf8(char *out, size_t size, const char *raw);

#endif
