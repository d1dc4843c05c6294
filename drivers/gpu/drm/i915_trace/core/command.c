// SPDX-License-Identifier: GPL-2.0 OR MIT
/* The grammar of a write: words, split on commas or white space, and taken in order. */
#include <linux/errno.h>
#include <linux/glob.h>
#include <linux/string.h>

#include "command.h"
#include "events.h"

static u64 match(const char *pattern)
{
	unsigned int id;
	u64 events = 0;

	/* It costs interrupts, so no glob stands for it. */
	if (!strcmp(pattern, I915_TRACE_PROMPT_WORD))
		return I915_TRACE_EVENT(PROMPT_COMPLETION);

	i915_trace_for_each_bit(id, I915_TRACE_ALL_EVENTS)
		if (glob_match(pattern, i915_trace_events[id].name))
			events |= I915_TRACE_BIT(id);
	return events;
}

static int parse_word(const char *word, struct i915_trace_command *command)
{
	bool off = *word == '-' || *word == '!';
	u64 events = strcmp(word, "!") ? match(word + (off || *word == '+')) : I915_TRACE_SWITCHES;

	if (!events)
		return -EINVAL;

	command->on = off ? command->on & ~events : command->on | events;
	command->off = off ? command->off | events : command->off & ~events;
	return 0;
}

/* @text has a NUL after its @length bytes, and is overwritten. */
int i915_trace_command_parse(char *text, size_t length, struct i915_trace_command *command)
{
	char *word;

	*command = (struct i915_trace_command){};
	if (strlen(text) != length)
		return -EINVAL;

	while ((word = strsep(&text, ", \t\n\v\f\r")))
		if (*word && parse_word(word, command))
			return -EINVAL;
	return 0;
}
