/* SPDX-License-Identifier: MIT */
/* The processes selected with --process, by pid or name. Initialise the struct with zeros. */
#ifndef BASE_PROCESS_CHOICE_H
#define BASE_PROCESS_CHOICE_H

#include <stddef.h>
#include <stdint.h>

#define PROCESS_CHOICES_MAX 64

struct process_choice {
	const char *words[PROCESS_CHOICES_MAX];
	size_t count;
};

/* A capture's processes, listed for the error message. Initialise it with zeros. */
struct process_list {
	char text[1024];
};

/* @word must outlive @choice. */
int process_choice_add(struct process_choice *choice, const char *word);
/* Returns a bit for each of @choice's words that matches @pid or @name. @name may be NULL. */
uint64_t process_choice_match(const struct process_choice *choice, uint64_t pid, const char *name);

void process_list_add(struct process_list *list, uint64_t pid, const char *name);
/* Fails, listing @list, if a word matched no process. @matched is the OR of all the matches. */
int process_choice_check(const struct process_choice *choice, uint64_t matched,
			 const struct process_list *list);

#endif
