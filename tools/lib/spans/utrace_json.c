// SPDX-License-Identifier: MIT
/*
 * u_trace's "print_json". Mesa does not escape strings and often leaves brackets open, and the
 * program's own output may appear anywhere, so this parser follows keys and ignores brackets.
 */
#include <stdio.h>
#include <yajl/yajl_tree.h>

#include "base/text.h"
#include "spans/utrace_event.h"

enum {
	HAS_NAME = 1,
	HAS_TIME = 2,
	HAS_PARAMS = 4
};

static const char *skip_space(const char *text)
{
	return text + strspn(text, " \t");
}

/* If @text is at a key, returns where its value begins. */
static const char *value_of_key(const char *text)
{
	size_t length = *text == '"' ? utrace_word(text + 1) : 0;
	const char *colon = length && text[length + 1] == '"' ? skip_space(text + length + 2) : "";

	return *colon == ':' ? skip_space(colon + 1) : NULL;
}

/* Strings are not escaped, so a quote ends one only if valid JSON punctuation follows it. */
static bool ends_string(const char *quote)
{
	const char *next = skip_space(quote + 1);

	if (*next == ',')
		return !*skip_space(next + 1) || value_of_key(skip_space(next + 1));
	if (*next == '}')
		next = skip_space(next + 1);
	else if (*next)
		return false;
	return !*next || *next == '}' || *next == ',';
}

/* Returns the closing quote; else a backslashed quote that could close it; else the line's end. */
static const char *string_end(const char *start)
{
	const char *escaped = NULL, *c;

	for (c = start; *c; c++) {
		if (*c == '"' && ends_string(c))
			return c;
		if (*c == '\\' && c[1] && *++c == '"' && ends_string(c))
			escaped = c;
	}
	return escaped ?: c;
}

/* Unescapes the value if it is a valid JSON string, and otherwise keeps it verbatim. */
static void add_param(struct utrace *utrace, const char *key, const char *value, size_t length)
{
	char quoted[TEXT_SIZE(2 * SPAN_VALUE_SIZE)];
	yajl_val decoded = NULL;

	if (memchr(value, '\\', length) && length + 3 <= sizeof(quoted)) {
		snprintf(quoted, sizeof(quoted), "\"%.*s\"", (int)length, value);
		decoded = yajl_tree_parse(quoted, NULL, 0);
	}
	if (YAJL_IS_STRING(decoded)) {
		value = decoded->u.string;
		length = strlen(value);
	}
	params_add(&utrace->params, key, utrace_word(key), value, length);
	yajl_tree_free(decoded);
}

/* Returns where the parameters end, or the end of the line if they go on. */
static const char *read_params(struct utrace *utrace, const char *at)
{
	const char *value, *end;

	while ((value = value_of_key(at += strspn(at, " \t,")))) {
		bool is_string = *value == '"';

		value += is_string;
		end = is_string ? string_end(value) : value + strcspn(value, ",} ");
		add_param(utrace, at + 1, value, end - value);
		at = end + (is_string && *end);
		/* After a newline inside a string, the end of the string cannot be found. */
		if (is_string && !*end)
			utrace->json.in_params = false;
	}
	if (*at == '}')
		utrace->json.in_params = false;
	return at;
}

void utrace_json_finish(struct utrace *utrace)
{
	if ((utrace->json.keys & HAS_NAME) && (utrace->json.keys & HAS_TIME))
		utrace_add_event(utrace, DIALECT_JSON);
	utrace->json.keys = 0;
	utrace->json.in_params = false;
	utrace->params.size = 0;
}

/* A repeated key starts the next event. */
static void take_key(struct utrace *utrace, unsigned int key)
{
	if (utrace->json.keys & key)
		utrace_json_finish(utrace);
	utrace->json.keys |= key;
}

static void read_structure(struct utrace *utrace, const char *key, const char *value)
{
	uint64_t number;

	if (text_after(key, "\"frame\"") && utrace_number(value, &number)) {
		utrace->json.has_frame = true;
		utrace->json.frame = number;
	} else if (text_after(key, "\"batches\"") && *value == '[') {
		utrace_json_finish(utrace);
		utrace_see_header(utrace, DIALECT_JSON);
		/* With sorted keys, "frame" follows "batches", so we have the previous number. */
		utrace->json.is_sorted |= !utrace->json.has_frame;
		utrace_start_frame(utrace, utrace->json.frame + (utrace->json.is_sorted &&
								 utrace->json.has_frame));
	} else if ((text_after(key, "\"events\"") && *value == '[') ||
		   text_after(key, "\"duration_ns\"")) {
		utrace_json_finish(utrace);
		span_pairing_end_batch(&utrace->pairing);
	}
}

/* Returns where to look for the next key. */
static const char *read_member(struct utrace *utrace, const char *key, const char *value)
{
	const char *text = value + (*value == '"'), *end;
	uint64_t number;

	if (text_after(key, "\"event\"") && text > value && text[utrace_word(text)] == '"') {
		take_key(utrace, HAS_NAME);
		utrace_set_name(utrace, text, utrace_word(text));
	} else if (text_after(key, "\"time_ns\"") && (end = utrace_number(text, &number)) &&
		   (text == value || *end == '"')) {
		take_key(utrace, HAS_TIME);
		utrace->time_ns = number;
	} else if (text_after(key, "\"params\"") && *value == '{') {
		take_key(utrace, HAS_PARAMS);
		utrace->json.in_params = true;
		return read_params(utrace, value + 1);
	} else {
		read_structure(utrace, key, value);
	}
	return value;
}

/* Detects the program's own JSON logs, which may use the same keys but have one object per line. */
static bool is_programs_own(const char *line)
{
	const char *brace = strchr(line, '{');

	return brace && value_of_key(skip_space(brace + 1)) && !strstr(line, "\"params\"");
}

void utrace_json_line(struct utrace *utrace, const char *line)
{
	const char *at = line;

	if (utrace->json.in_params)
		at = read_params(utrace, line);
	else if (is_programs_own(line))
		return;

	while ((at = strchr(at, '"'))) {
		const char *value = value_of_key(at);

		if (value && utrace->json.in_params)
			at = read_params(utrace, at);
		else
			at = value ? read_member(utrace, at, value) : at + 1;
	}
	if (utrace->json.in_params && *line && line[strlen(line) - 1] == '}')
		utrace->json.in_params = false;
}
