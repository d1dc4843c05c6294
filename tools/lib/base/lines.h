/* SPDX-License-Identifier: MIT */
/* An input as lines, whichever line ends it has, without a byte-order mark or what pasting adds. */
#ifndef BASE_LINES_H
#define BASE_LINES_H

#include "base/input.h"

#define LINE_LENGTH_MAX ((size_t)64 << 10)

struct lines {
	struct input *input;
	bool has_line_feeds; /* from the first on, nothing else ends a line */
	bool keeps_tails; /* of lines that are too long, which are otherwise an error */
	uint64_t number;
	uint64_t plain_offset; /* no line needs cleaning before this */
	uint64_t cut_offset; /* where the current line began, if it is unterminated */
	bool has_zeros; /* in the current line, as a crash can leave in a file */
	bool unterminated; /* the input ended inside the current line */

	/* The current line. The byte at @end is a NUL. */
	char *start;
	char *end;
};

/* Returns 1 for a line, 0 at the end, or an error. @lines starts zeroed but for its input. */
int lines_next(struct lines *lines);

#endif
