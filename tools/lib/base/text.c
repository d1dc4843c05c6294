// SPDX-License-Identifier: MIT
#include "base/text.h"

#include <locale.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <wchar.h>

#define UNICODE_MAX 0x10ffff

const char *text_after(const char *text, const char *prefix)
{
	return strncmp(text, prefix, strlen(prefix)) ? NULL : text + strlen(prefix);
}

void text_append(char *text, size_t size, const char *format, ...)
{
	size_t length = strlen(text);
	va_list args;

	va_start(args, format);
	vsnprintf(text + length, size - length, format, args);
	va_end(args);
}

size_t text_end_line(char *text)
{
	size_t length = strlen(text);

	for (char *end = text; (end = strchr(end, '\n'));)
		*end = ' ';
	text[length] = '\n';
	return length + 1;
}

char *text_escape(char *out, size_t size, const char *raw)
{
	const char *last = out + size - TEXT_SIZE(1);

	for (const unsigned char *c = (const unsigned char *)raw; *c && out <= last; c++) {
		if (*c == '"' || *c == '\\')
			*out++ = '\\';
		if (*c >= ' ' && *c <= '~')
			*out++ = (char)*c;
		else
			out += sprintf(out, "\\x%02x", *c);
	}
	*out = '\0';
	return out;
}

const char *text_utf8(char *out, size_t size, const char *raw)
{
	static _Thread_local locale_t utf8;
	const char *end = raw + strlen(raw), *last = out + size - TEXT_SIZE(1);
	locale_t before;
	char *at = out;

	utf8 = utf8 ?: newlocale(LC_CTYPE_MASK, "C.UTF-8", NULL);
	before = uselocale(utf8);
	while (raw < end && at <= last) {
		mbstate_t state = { 0 };
		wchar_t code;
		size_t length = mbrtowc(&code, raw, end - raw, &state);

		if (length <= 4 && code <= UNICODE_MAX) {
			at = mempcpy(at, raw, length);
			raw += length;
		} else {
			at = stpcpy(at, "\ufffd");
			raw++;
		}
	}
	uselocale(before);
	*at = '\0';
	return out;
}
