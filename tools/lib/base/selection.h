/* SPDX-License-Identifier: MIT */
/* A choice of events, in the words that the module takes. */
#ifndef BASE_SELECTION_H
#define BASE_SELECTION_H

#include <stdint.h>

/* What the words do to a set of events. No bit is in both. */
struct selection {
	uint64_t on;
	uint64_t off;
};

/* Adds @words to @selection, which starts zeroed. */
int selection_parse(struct selection *selection, const char *words);

/* The same, for an -e option: if it begins with a bare name, only what it names is on. */
int selection_parse_option(struct selection *selection, const char *words);

/* The command that has the module do the same. The caller frees it. */
char *selection_command(const struct selection *selection);

#endif
