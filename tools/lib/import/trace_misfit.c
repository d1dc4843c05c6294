// SPDX-License-Identifier: MIT
/* Distinguishes our events in an unsupported layout from unrelated lines. */
#include <string.h>

#include "base/util.h"
#include "import/trace_line_private.h"
#include "import/xe_step.h"

static bool has_field(const char *text, const char *key)
{
	for (const char *at = text; (at = strstr(at, key)); at++)
		if (at[strlen(key)] == '=' || at[strlen(key)] == ':')
			return true;
	return false;
}

/* Returns the first known tracepoint name in @line, if the line also has a known field. */
static const char *find_name(const char *line)
{
	if (!has_field(line, "seqno") && !has_field(line, "obj") && !has_field(line, "dev") &&
	    !has_field(line, "freq"))
		return NULL;

	for (const char *word = line; *word; word += strcspn(word, NAME_LETTERS)) {
		size_t length = strspn(word, NAME_LETTERS);

		if (tracepoint_find(word, length) || xe_step_kind_of(word, length))
			return word;
		word += length;
	}
	return NULL;
}

/* Whether "DIGITS: " or "DIGITS: SYSTEM:" comes just before @name, with a space before it. */
static bool has_whole_time(const char *line, const char *name)
{
	const char *at = name, *end;

	while (at > line && at[-1] != ' ')
		at--;
	while (at > line && at[-1] == ' ')
		at--;
	if (at == line || *--at != ':')
		return false;
	for (end = at; at > line && is_digit(at[-1]);)
		at--;
	return at < end && at > line && at[-1] == ' ';
}

const char *trace_misfit(const char *line)
{
	const char *name = find_name(line);

	if (!name && strstr(line, "seqno=") &&
	    (strstr(line, "i915_") || strstr(line, ", engine=") || strstr(line, ", ring=")))
		return "It has no event's name that can be read. For perf script, give -F +event.";
	if (!name)
		return NULL;
	if (has_whole_time(line, name))
		return "Its time is on a clock that does not count seconds, such as x86-tsc, counter or uptime.\n"
		       "Trace again with the clock mono or local.";
	return "Its layout is not known. It must have a time in seconds, and then \"EVENT: FIELD=VALUE\".";
}
