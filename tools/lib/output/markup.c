// SPDX-License-Identifier: MIT
#include "output/markup.h"

void markup_put_text(struct writer *writer, const char *text)
{
	for (const unsigned char *c = (const unsigned char *)text; *c; c++) {
		if (strchr("&<>\"\n", *c))
			writer_printf(writer, "&#%d;", *c);
		else
			writer_printf(writer, *c < ' ' || *c > '~' ? "\\x%02x" : "%c", *c);
	}
}
