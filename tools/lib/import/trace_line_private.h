/* SPDX-License-Identifier: MIT */
/* Shared by trace_line.c (time, name and fields), trace_task.c and trace_misfit.c. */
#ifndef IMPORT_TRACE_LINE_PRIVATE_H
#define IMPORT_TRACE_LINE_PRIVATE_H

#include "import/tracepoint.h"

#define COMM_LENGTH	    16
#define LATENCY_COMM_LENGTH 8
#define NAME_LETTERS	    "abcdefghijklmnopqrstuvwxyz_0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ"

enum {
	SEPARATOR = 1,
	EQUALS = 2,
	END = 4
};

static const uint8_t classes[256] = {
	[' '] = SEPARATOR, ['\t'] = SEPARATOR, [','] = SEPARATOR, ['='] = EQUALS, [0] = END,
};

static inline bool is(char c, unsigned int class)
{
	return classes[(uint8_t)c] & class;
}

static inline bool is_digit(char c)
{
	return (uint8_t)(c - '0') < 10;
}

static inline char *skip_separators(char *at)
{
	while (is(*at, SEPARATOR))
		at++;
	return at;
}

static inline char *skip_until(char *at, unsigned int class)
{
	while (!is(*at, class | END))
		at++;
	return at;
}

/*
 * Parses the task from the text before the timestamp, modifying that text. @width is the width of
 * the comm column. Returns a hash from 1 to 63 of the line's buffer name, or 0 if it has none.
 */
unsigned int trace_task_parse(char *line, char *end, unsigned int width, struct firing *firing);

/* If @line looks like an event that we import, explains why it did not parse. Otherwise NULL. */
const char *trace_misfit(const char *line);

#endif
