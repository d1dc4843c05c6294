// SPDX-License-Identifier: MIT
#include "base/selection.h"

#include <errno.h>
#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>

#include "base/error.h"
#include "base/event.h"

#define SEPARATORS ", \t\n\v\f\r"
#define EVENTS	   (I915_TRACE_ALL_EVENTS | IMPORTED_EVENT_BITS)
#define SWITCHES   (EVENTS | EVENT_BIT(PROMPT_COMPLETION))

static uint64_t match(const char *pattern)
{
	uint64_t events = 0;

	if (!strcmp(pattern, I915_TRACE_PROMPT_WORD))
		return EVENT_BIT(PROMPT_COMPLETION);

	for_each_bit(id, EVENTS)
		if (!fnmatch(pattern, event_types[id].name, 0))
			events |= I915_TRACE_BIT(id);
	return events;
}

static int bad_word(const char *word)
{
	char *names = selection_command(&(struct selection){ .on = SWITCHES });
	int err = fail(EINVAL, "no event is called '%s'\nThere are: %s", word, names);

	free(names);
	return err;
}

static int parse_word(struct selection *selection, const char *word)
{
	bool off = *word == '-' || *word == '!';
	uint64_t events = strcmp(word, "!") != 0 ? match(word + (off || *word == '+')) : SWITCHES;

	if (!events)
		return bad_word(word);

	selection->on = off ? selection->on & ~events : selection->on | events;
	selection->off = off ? selection->off | events : selection->off & ~events;
	return 0;
}

int selection_parse(struct selection *selection, const char *words)
{
	char *copy = xasprintf("%s", words), *rest = copy, *word;
	int err = 0;

	while (!err && (word = strtok_r(rest, SEPARATORS, &rest)))
		err = parse_word(selection, word);
	free(copy);
	return err;
}

int selection_parse_option(struct selection *selection, const char *words)
{
	const char *first = words + strspn(words, SEPARATORS);
	bool bare = !strchr("+-!", *first) &&
		    strncmp(first, I915_TRACE_PROMPT_WORD, strlen(I915_TRACE_PROMPT_WORD)) != 0;

	if (bare && !selection->on && !selection->off)
		selection->off = EVENTS;
	return selection_parse(selection, words);
}

char *selection_command(const struct selection *selection)
{
	char *command = xalloc((size_t)EVENT_ID_LIMIT * (EVENT_NAME_SIZE + 2)), *end = command;
	char name[EVENT_NAME_SIZE];

	for_each_bit(id, (selection->on | selection->off) & ~IMPORTED_EVENT_BITS) {
		end = stpcpy(end, end == command ? "" : " ");
		end = stpcpy(end, selection->off >> id & 1 ? "-" : "");
		end = stpcpy(end, event_name(name, id));
	}
	return command;
}
