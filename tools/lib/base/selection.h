/* SPDX-License-Identifier: MIT */
/* Parses a selection of events, in the module's command syntax. */
#ifndef BASE_SELECTION_H
#define BASE_SELECTION_H

#include <stdint.h>

/* The events to switch on and off. No bit is in both. */
struct selection {
	uint64_t on;
	uint64_t off;
};

/* Applies @words to @selection. Zero @selection before the first call. */
int selection_parse(struct selection *selection, const char *words);

/* As selection_parse(), for -e: a leading name without +, - or ! switches all other events off. */
int selection_parse_option(struct selection *selection, const char *words);

/* Returns the module command that applies @selection. The caller frees it. */
char *selection_command(const struct selection *selection);

#endif
