/* SPDX-License-Identifier: MIT */
/* Names in a trace are bytes that some process chose. These make them safe to pass on. */
#ifndef BASE_TEXT_H
#define BASE_TEXT_H

#include <stddef.h>

/* Room for what either function makes of @bytes bytes. Output that does not fit is cut. */
#define TEXT_SIZE(bytes) (4 * (bytes) + 1)

/* Printable ASCII, with \xNN for other bytes and \ before \ and ". Returns the end. */
char *text_escape(char *out, size_t size, const char *raw);

/* Valid UTF-8, with U+FFFD for each byte that is not. Returns @out. */
const char *text_utf8(char *out, size_t size, const char *raw);

#endif
