// SPDX-License-Identifier: MIT
#include "base/process_choice.h"

#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/error.h"
#include "base/event.h"
#include "base/text.h"

/* The kernel truncates a task's comm to this length. */
#define KERNEL_NAME_LENGTH 15
#define MORE		   ", and more"

int process_choice_add(struct process_choice *choice, const char *word)
{
	if (!*word)
		return fail(EINVAL, "--process needs a pid or a name");
	if (choice->count == PROCESS_CHOICES_MAX)
		return fail(E2BIG, "--process can be given %d times at most", PROCESS_CHOICES_MAX);
	choice->words[choice->count++] = word;
	return 0;
}

uint64_t process_choice_match(const struct process_choice *choice, uint64_t pid, const char *name)
{
	size_t length = name ? strlen(name) : 0;
	uint64_t matched = 0;

	for (size_t i = 0; i < choice->count; i++) {
		const char *word = choice->words[i];
		char *end;

		if ((length && !strncmp(word, name, length + (length != KERNEL_NAME_LENGTH))) ||
		    (pid && strtoull(word, &end, 10) == pid && !*end))
			matched |= 1ull << i;
	}
	return matched;
}

void process_list_add(struct process_list *list, uint64_t pid, const char *name)
{
	char escaped[TEXT_SIZE(COMM_SIZE)], item[sizeof(escaped) + 32];

	text_escape(escaped, sizeof(escaped), name ?: "");
	snprintf(item, sizeof(item), "%s%s(%" PRIu64 ")", escaped, *escaped ? " " : "", pid);

	if (strstr(list->text, item) || strstr(list->text, MORE))
		return;
	if (strlen(list->text) + strlen(item) + 2 * sizeof(MORE) > sizeof(list->text))
		TEXT_APPEND(list->text, MORE);
	else
		TEXT_APPEND(list->text, "%s%s", *list->text ? ", " : "", item);
}

int process_choice_check(const struct process_choice *choice, uint64_t matched,
			 const struct process_list *list)
{
	for (size_t i = 0; i < choice->count; i++)
		if (!(matched >> i & 1))
			return fail(ENOENT, "the capture has no process '%s'\n%s%s",
				    choice->words[i],
				    *list->text ? "It has: " : "It names no process at all.",
				    list->text);
	return 0;
}
