// SPDX-License-Identifier: MIT
#include "base/pasted.h"

#include <string.h>

#include "base/util.h"

#define ESCAPE	  '\033'
#define LOOK_SIZE 4096

const char *pasted_plain_until(const char *start, const char *end)
{
	static const char telling[] = { ESCAPE, '\xa0', '\xe2', '\0' };

	end = MIN(end, start + LOOK_SIZE);
	for (size_t i = 0; i < sizeof(telling); i++)
		end = memchr(start, telling[i], end - start) ?: end;
	return end;
}

/*
 * Skips an escape sequence that sets a colour, mode, title, link or character set. Returns NULL for
 * any other sequence, which may be part of a process name.
 */
static const unsigned char *skip_escape(const unsigned char *c, const unsigned char *end)
{
	unsigned char kind = ++c < end ? *c++ : 0;

	if (kind == ']') {
		while (c < end && *c != '\a' && *c != ESCAPE)
			c++;
		return c + (c < end && *c == '\a');
	}
	if (kind == '\\') /* terminates a title or link */
		return c;
	while (kind == '[' && c < end && *c >= '0' && *c <= '?')
		c++;
	return c < end && (kind == '(' || (kind == '[' && *c && strchr("mKhl", *c))) ? c + 1 : NULL;
}

char *pasted_clean(char *start, const char *text_end)
{
	const unsigned char *c = (const void *)start, *end = (const void *)text_end;
	unsigned char before = 0;
	char *out = start;

	while (c < end) {
		unsigned int punctuation = end - c >= 3 && c[0] == 0xe2 && c[1] == 0x80 ? c[2] : 0;

		if (*c == ESCAPE && skip_escape(c, end)) {
			c = skip_escape(c, end);
		} else if (end - c >= 2 && c[0] == 0xc2 && c[1] == 0xa0) {
			*out++ = ' ';
			c += 2;
		} else if (*c == 0xa0 && before < 0x80) { /* Latin-1 no-break space */
			*out++ = ' ';
			c++;
		} else if ((punctuation >= 0x80 && punctuation <= 0x8a) || punctuation == 0xaf) {
			*out++ = ' ';
			c += 3;
		} else if (punctuation == 0x8b || punctuation == 0x8e || punctuation == 0x8f) {
			/* Drop zero-width marks, but not U+200C and U+200D: words need them. */
			c += 3;
		} else {
			*out++ = (char)*c++;
		}
		before = out > start ? out[-1] : 0;
	}
	return out;
}

char *pasted_unquote(char *line)
{
	while (*line == '>')
		line += line[1] == ' ' ? 2 : 1;
	return *line == '`' ? line + strspn(line, "`") : line;
}
