// SPDX-License-Identifier: MIT
#include "output/csv.h"

#include <stdbool.h>
#include <stdio.h>
#include <string.h>

#include "base/text.h"

static bool is_control(const unsigned char *utf8)
{
	return utf8[0] < ' ' || utf8[0] == 0x7f || (utf8[0] == 0xc2 && utf8[1] < 0xa0);
}

char *csv_put_text(char *out, const char *raw)
{
	char text[CSV_TEXT_MAX + 1];
	bool quoted = strpbrk(text_utf8(text, sizeof(text), raw), "\",;");

	if (quoted)
		*out++ = '"';
	/* A leading apostrophe keeps a spreadsheet from running the cell as a formula. */
	if (text[strspn(text, " ")] && strchr("=+-@", text[strspn(text, " ")]))
		*out++ = '\'';

	for (const unsigned char *c = (const unsigned char *)text; *c; c++) {
		if (is_control(c)) {
			c += *c == 0xc2;
			out += sprintf(out, "\\x%02x", *c);
			continue;
		}
		if (*c == '"')
			*out++ = '"';
		*out++ = (char)*c;
	}
	if (quoted)
		*out++ = '"';
	return out;
}
