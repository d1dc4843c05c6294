// SPDX-License-Identifier: MIT
#include "output/json.h"

#include <err.h>
#include <math.h>
#include <stdio.h>

#include "base/text.h"

#define STRING_MAX 1024

static void print(void *writer, const char *text, size_t size)
{
	writer_write(writer, text, size);
}

static yajl_gen open_with(yajl_print_t printer, struct writer *writer, bool indented)
{
	yajl_gen json = yajl_gen_alloc(NULL);

	if (!json)
		errx(1, "out of memory");
	yajl_gen_config(json, yajl_gen_print_callback, printer, writer);
	yajl_gen_config(json, yajl_gen_beautify, indented);
	yajl_gen_config(json, yajl_gen_indent_string, "  ");
	return json;
}

yajl_gen json_open(struct writer *writer, bool indented)
{
	return open_with(print, writer, indented);
}

static void print_for_html(void *writer, const char *text, size_t size)
{
	for (const char *angle; (angle = memchr(text, '<', size)); text = angle + 1) {
		writer_write(writer, text, angle - text);
		writer_write(writer, "\\u003c", strlen("\\u003c"));
		size -= angle + 1 - text;
	}
	writer_write(writer, text, size);
}

yajl_gen json_open_for_html(struct writer *writer)
{
	return open_with(print_for_html, writer, false);
}

/* yajl passes a string on in pieces, and never splits a character. Ours are valid UTF-8. */
static void print_plain(void *context, const char *text, size_t size)
{
	struct writer *writer = context;

	for (const unsigned char *c = (const void *)text, *end = c + size; c < end;) {
		int more = *c >= 0xf0 ? 3 : *c >= 0xe0 ? 2 : *c >= 0xc0;
		uint32_t code = *c++ & (more ? 0x3f >> more : 0x7f);

		for (; more && c < end; more--)
			code = code << 6 | (*c++ & 0x3f);
		if (code > 0xffff)
			writer_printf(writer, "\\u%04x\\u%04x", 0xd7c0 + (code >> 10),
				      0xdc00 + (code & 0x3ff));
		else if (code > 0x7f)
			writer_printf(writer, "\\u%04x", code);
		else if (code != '\n' || writer->next == writer->buffer || writer->next[-1] != '\n')
			writer_printf(writer, "%c", code);
	}
}

yajl_gen json_open_plain(struct writer *writer)
{
	yajl_gen json = open_with(print_plain, writer, true);

	yajl_gen_config(json, yajl_gen_indent_string, "\t");
	return json;
}

static void put_string(yajl_gen json, const char *text)
{
	if (text)
		yajl_gen_string(json, (const unsigned char *)text, strlen(text));
}

void json_begin_object(yajl_gen json, const char *key)
{
	put_string(json, key);
	yajl_gen_map_open(json);
}

void json_begin_array(yajl_gen json, const char *key)
{
	put_string(json, key);
	yajl_gen_array_open(json);
}

void json_null(yajl_gen json, const char *key)
{
	put_string(json, key);
	yajl_gen_null(json);
}

void json_bool(yajl_gen json, const char *key, bool value)
{
	put_string(json, key);
	yajl_gen_bool(json, value);
}

void json_integer(yajl_gen json, const char *key, uint64_t value)
{
	char digits[40];

	put_string(json, key);
	yajl_gen_number(json, digits, put_decimal(digits, value) - digits);
}

void json_signed(yajl_gen json, const char *key, int64_t value)
{
	put_string(json, key);
	yajl_gen_integer(json, value);
}

void json_optional(yajl_gen json, const char *key, uint64_t value, bool known)
{
	if (known)
		json_integer(json, key, value);
	else
		json_null(json, key);
}

static void put_real(yajl_gen json, const char *key, double value, bool fixed)
{
	char digits[400];

	put_string(json, key);
	if (isfinite(value))
		yajl_gen_number(json, digits,
				snprintf(digits, sizeof(digits), fixed ? "%f" : "%.15g", value));
	else
		yajl_gen_null(json);
}

void json_real(yajl_gen json, const char *key, double value)
{
	put_real(json, key, round(value * 1e6) / 1e6, false);
}

void json_fixed(yajl_gen json, const char *key, double value)
{
	put_real(json, key, value, true);
}

void json_string(yajl_gen json, const char *key, const char *value)
{
	char valid[TEXT_SIZE(STRING_MAX)];

	put_string(json, key);
	if (value)
		put_string(json, text_utf8(valid, sizeof(valid), value));
	else
		yajl_gen_null(json);
}

void json_end_line(yajl_gen json)
{
	yajl_gen_reset(json, "\n");
}
