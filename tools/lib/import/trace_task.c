// SPDX-License-Identifier: MIT
/* Parses, right to left, the text before a line's timestamp: the CPU, the task and any prefix. */
#include <string.h>

#include "base/hash.h"
#include "base/util.h"
#include "import/trace_line_private.h"

static char *trim(const char *line, char *end)
{
	while (end > line && is(end[-1], SEPARATOR) && end[-1] != ',')
		end--;
	return end;
}

/* Reads the digits that end at @end, and returns their start. */
static char *digits_before(const char *line, char *end, uint32_t *value)
{
	uint32_t number = 0;

	for (uint32_t unit = 1; end > line && is_digit(end[-1]); unit *= 10)
		number += (*--end - '0') * unit;
	*value = number;
	return end;
}

/* With -F +tod, perf puts "2026-12-27 10:56:23.805333" here. */
static char *skip_date(const char *line, char *end)
{
	char *at = trim(line, end);

	if (at - line < 20 || !is_digit(at[-1]) || !is_digit(at[-2]))
		return end;
	while (at > line && (is_digit(at[-1]) || at[-1] == '.'))
		at--;
	return at - line > 17 && at[-1] == ':' && at[-4] == ':' && at[-7] == ' ' && at[-10] == '-' ?
		       at - 17 :
		       end;
}

/* Steps back over the flags and the CPU, either of which may be absent. */
static char *skip_cpu(const char *line, char *end)
{
	char *at = end = trim(line, end);
	uint32_t cpu;

	while (at > line && at[-1] != ']' && !is(at[-1], SEPARATOR))
		at--;
	if (at != end && digits_before(at, end, &cpu) == at) /* a thread id, not flags */
		return end;
	/* The latency formats run the CPU and the flags together. */
	if (is_digit(*at) && !memchr(at, '-', end - at) && !memchr(at, '/', end - at))
		return trim(line, at);

	at = trim(line, at);
	if (at == line || at[-1] != ']')
		return end;
	at = digits_before(line, at - 1, &cpu);
	return at > line && at[-1] == '[' ? trim(line, at - 1) : end;
}

/*
 * A comm never exceeds its column, so text left of the column is a prefix: a buffer name, a line
 * number or a quote mark. If spaces have been collapsed, only a colon marks the prefix's end.
 */
static char *skip_prefix(char *line, char *end, unsigned int width)
{
	char *column = end - width,
	     *after_number = is_digit(*line) ? line + strspn(line, "0123456789") : end;

	if (after_number + 1 < end && *after_number == ':') /* grep -n */
		line = skip_separators(after_number + 1);
	if (end - line < (long)width + (width == LATENCY_COMM_LENGTH))
		return line;
	if (width == LATENCY_COMM_LENGTH ||
	    (*column == ' ' && (column[1] == ' ' || !strchr(NAME_LETTERS, column[-1]))))
		return skip_separators(column);

	for (char *c = MAX(column - 1, line); c + 1 < end; c++)
		if (*c == ':' && c[1] == ' ')
			return skip_separators(c + 1);
	return line;
}

/* trace-cmd prefixes "NAME:" to the lines of every buffer but the top-level one. */
static unsigned int buffer_named(char *prefix, char *end)
{
	end = trim(prefix, end);
	if (is_digit(*prefix) || memchr(prefix, ':', end - prefix) != end - 1)
		return 0;
	end[-1] = '\0';
	return 1 + hash_text(prefix) % 63;
}

unsigned int trace_task_parse(char *line, char *end, unsigned int width, struct firing *firing)
{
	char *at = skip_cpu(line, skip_date(line, end)), *open, *name;

	if (at > line && at[-1] == ')' && (open = memrchr(line, '(', at - line))) {
		digits_before(line, at - 1, &firing->pid);
		at = trim(line, open);
	}

	end = digits_before(line, at, &firing->tid);
	if (end != at && end > line && end[-1] == '/')
		end = digits_before(line, end - 1, &firing->pid);
	end = end != at && end > line && end[-1] == '-' ? end - 1 : trim(line, end);
	*end = '\0';

	firing->comm = name = skip_prefix(line, end, width);
	return name == line ? 0 : buffer_named(line, name);
}
