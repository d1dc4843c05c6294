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
	END = 4,
	COLON = 8
};

static const uint8_t classes[256] = {
	[' '] = SEPARATOR, ['\t'] = SEPARATOR, [','] = SEPARATOR,
	['='] = EQUALS,	   [0] = END,	       [':'] = COLON,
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
 * Takes the task from the text ahead of the time, which it changes. Names are in a column
 * of @width. Returns a number below 64 for the buffer that the line names, or 0.
 */
unsigned int trace_task_parse(char *line, char *end, unsigned int width, struct firing *firing);

/* Why a line that looks like one of our events was not understood, or NULL if it is no such line. */
const char *trace_misfit(const char *line);

#endif
