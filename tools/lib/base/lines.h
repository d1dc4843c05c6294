/* SPDX-License-Identifier: MIT */
/* Splits input into lines at LF, CRLF or CR, and strips byte-order marks and paste artifacts. */
#ifndef BASE_LINES_H
#define BASE_LINES_H

#include "base/input.h"

#define LINE_LENGTH_MAX ((size_t)64 << 10)

struct lines {
	struct input *input;
	bool has_line_feeds; /* an LF was seen, so a lone CR no longer ends a line */
	bool keeps_tails; /* keep the end of an overlong line instead of failing */
	uint64_t number;
	uint64_t plain_offset; /* input before this offset needs no pasted_clean() */
	uint64_t cut_offset; /* where the current line began, if it is unterminated */
	bool has_zeros; /* the current line has NUL bytes, as a crash can leave in a file */
	bool unterminated; /* the input ended inside the current line */

	/* The current line. The byte at @end is a NUL. */
	char *start;
	char *end;
};

/* Returns 1 for a line, 0 at the end, or an error. Set @lines->input first, and zero the rest. */
int lines_next(struct lines *lines);

#endif
