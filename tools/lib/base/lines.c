// SPDX-License-Identifier: MIT
#include "base/lines.h"

#include <errno.h>
#include <inttypes.h>
#include <string.h>

#include "base/error.h"
#include "base/pasted.h"

#define BYTE_ORDER_MARK "\xef\xbb\xbf"

static char *find_end(struct lines *lines)
{
	const struct input *input = lines->input;

	if (lines->has_line_feeds)
		return memchr(input->next, '\n', input_available(input));

	/* A carriage return ends lines only if no line feed follows it. */
	for (char *c = input->next; c < input->end; c++) {
		if (*c == '\n' || (*c == '\r' && c + 1 < input->end && !strchr("\r\n", c[1]))) {
			lines->has_line_feeds = *c == '\n';
			return c;
		}
	}
	return NULL;
}

/* Returns the new end of the line that begins at input->next. */
static char *clean(struct lines *lines, char *end)
{
	const struct input *input = lines->input;
	const char *plain;

	if (input_offset(input) + (end - input->next) <= lines->plain_offset)
		return end;
	plain = pasted_plain_until(input->next, input->end);
	lines->plain_offset = input_offset(input) + (plain - input->next);
	lines->has_zeros = plain < end && memchr(input->next, 0, end - input->next);
	return plain < end ? pasted_clean(input->next, end) : end;
}

int lines_next(struct lines *lines)
{
	struct input *input = lines->input;
	char *end, *next;

	lines->unterminated = lines->has_zeros = false;
	while (!(end = find_end(lines)) &&
	       (lines->keeps_tails || input_available(input) <= LINE_LENGTH_MAX)) {
		size_t had = MIN(input_available(input), LINE_LENGTH_MAX);
		ssize_t have;

		input->next = input->end - had;
		have = input_fill(input, had + 1);
		if (have <= 0 || input->stopped)
			return have < 0 ? (int)have : 0;
		if ((size_t)have == had) {
			lines->unterminated = input->end[-1] != '\r';
			lines->cut_offset = lines->unterminated ? input_offset(input) : 0;
			end = input->end - !lines->unterminated;
			break;
		}
	}

	lines->number++;
	if (end && lines->keeps_tails)
		input->next = end - MIN((size_t)(end - input->next), LINE_LENGTH_MAX);
	if (!end || (size_t)(end - input->next) > LINE_LENGTH_MAX)
		return fail(
			E2BIG,
			"%s: line %" PRIu64 " is longer than %zu bytes, which no tracer writes\n"
			"Check that this is the right file, or take that line out. Spread JSON out with: jq . FILE",
			input->name, lines->number, LINE_LENGTH_MAX);

	lines->start = input->next;
	next = end + !lines->unterminated;
	end = clean(lines, end);
	input->next = next;
	while (end > lines->start && end[-1] == '\r')
		end--;
	*end = '\0';
	lines->end = end;
	if (*lines->start == *BYTE_ORDER_MARK && !strncmp(lines->start, BYTE_ORDER_MARK, 3))
		lines->start += 3;
	if (*lines->start == '>' || *lines->start == '`')
		lines->start = pasted_unquote(lines->start);
	return 1;
}
