/* SPDX-License-Identifier: MIT */
/* Formats numbers and names for display. A phrase is returned by value, and is safe to print. */
#ifndef BASE_PHRASE_H
#define BASE_PHRASE_H

#include <stdbool.h>
#include <stdint.h>

struct phrase {
	char text[192];
};

struct sentence {
	char text[1024];
};

extern const struct phrase phrase_unknown;

struct phrase phrase_marked(struct phrase phrase, bool inferred);
struct phrase phrase_count(uint64_t count);
struct phrase phrase_duration(uint64_t time_ns);
struct phrase phrase_text(const char *raw);
struct phrase phrase_bytes(uint64_t bytes);
/* As "ffmpeg (200 processes)". Alone of these, it is not safe to print. @name may be "". */
struct phrase phrase_group(const char *name, uint64_t members);

#endif
