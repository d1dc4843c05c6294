// SPDX-License-Identifier: MIT
/* What u_trace's dialects have in common: the names of events, and their payloads. */
#include <stdlib.h>

#include "base/text.h"
#include "spans/utrace_event.h"

#define DRIVER_PREFIX "intel_"
#define DIGITS_MAX    19

static uint64_t steady(void *clock, uint64_t time_ns)
{
	return steady_clock_ns(clock, time_ns);
}

struct utrace *utrace_new(const struct source_sink *sink, const struct utrace_clock *clock)
{
	struct utrace *utrace = xalloc(sizeof(*utrace));

	utrace->clock = clock ? *clock : (struct utrace_clock){ steady, &utrace->steady };
	utrace->marks.sink = sink;
	utrace->marks.starts_frame = true;
	utrace->csv.separator = ',';
	for (unsigned int column = 0; column < CSV_COLUMNS; column++)
		utrace->csv.places[column] = column;
	return utrace;
}

void utrace_free(struct utrace *utrace)
{
	marks_free(&utrace->marks);
	free(utrace);
}

size_t utrace_word(const char *text)
{
	return strspn(text, "abcdefghijklmnopqrstuvwxyz_0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ");
}

const char *utrace_number(const char *text, uint64_t *number)
{
	const char *end = text;

	for (*number = 0; *end >= '0' && *end <= '9'; end++)
		*number = 10 * *number + (*end - '0');
	return end > text && end - text <= DIGITS_MAX ? end : NULL;
}

void utrace_set_name(struct utrace *utrace, const char *name, size_t length)
{
	*(char *)mempcpy(utrace->name, name, MIN(length, sizeof(utrace->name) - 1)) = '\0';
}

static bool is_at_key(const char *text)
{
	size_t length = utrace_word(text);

	return length && text[length] == '=';
}

/* A value is not quoted, so it runs up to the next thing that looks like a key. */
void utrace_set_payload(struct utrace *utrace, const char *payload)
{
	const char *start = payload + strspn(payload, " "), *end = start + strlen(start);

	utrace->params.size = 0;
	while (end > start && strchr(" ,\t", end[-1]))
		end--;
	if (start < end && !is_at_key(start)) {
		params_add(&utrace->params, "unstructured", strlen("unstructured"), start,
			   end - start);
		return;
	}

	while (start < end) {
		const char *value = start + utrace_word(start) + 1, *next = value;

		while ((next = strstr(next, ", ")) && !is_at_key(next + 1 + strspn(next + 1, " ")))
			next++;
		params_add(&utrace->params, start, value - 1 - start, value, (next ?: end) - value);
		start = next ? next + 1 + strspn(next + 1, " ") : end;
	}
}

/* The word that makes a begin or an end comes first, or after the driver's name. */
static enum mark_kind classify(char **name)
{
	static const struct {
		const char *word;
		enum mark_kind kind;
	} words[] = { { "begin_", MARK_BEGIN }, { "start_", MARK_BEGIN }, { "end_", MARK_END } };
	char *underscore = strchr(*name, '_'),
	     *places[] = { *name, underscore ? underscore + 1 : *name };

	for (size_t place = 0; place < ARRAY_SIZE(places); place++) {
		for (size_t i = 0; i < ARRAY_SIZE(words); i++) {
			const char *rest = text_after(places[place], words[i].word);

			if (rest && *rest) {
				*name += rest - *name;
				return words[i].kind;
			}
		}
	}
	if (text_after(*name, DRIVER_PREFIX) && (*name)[strlen(DRIVER_PREFIX)])
		*name += strlen(DRIVER_PREFIX);
	return MARK_INSTANT;
}

void utrace_see_header(struct utrace *utrace, enum dialect dialect)
{
	if (utrace->dialect == dialect)
		marks_end_batch(&utrace->marks);
	else if (!utrace->marks.count)
		utrace->dialect = dialect;
}

/* Only a begin or an end is unlike what any program might print. */
void utrace_add_event(struct utrace *utrace, enum dialect dialect)
{
	char *name = utrace->name;
	enum mark_kind kind = classify(&name);

	if (dialect != utrace->dialect && (kind == MARK_INSTANT || utrace->is_settled))
		return;
	if (dialect != utrace->dialect) {
		marks_forget(&utrace->marks);
		utrace->steady = (struct steady_clock){ 0 };
		utrace->dialect = dialect;
	}
	utrace->is_settled |= kind == MARK_END && utrace->marks.count;
	name[strnlen(name, SPAN_NAME_SIZE - 1)] = '\0';

	/* A time of 0 is one that the GPU never wrote. */
	if (utrace->time_ns)
		marks_add(&utrace->marks, kind, name,
			  MIN(utrace->clock.convert(utrace->clock.context, utrace->time_ns),
			      NO_TIME - 1),
			  &utrace->params);
}

void utrace_start_frame(struct utrace *utrace, uint64_t number)
{
	marks_end_batch(&utrace->marks);
	utrace->marks.frame = number;
	utrace->marks.starts_frame = true;
}

bool utrace_line(struct utrace *utrace, const char *line)
{
	static void (*const readers[])(struct utrace * utrace, const char *line) = {
		[DIALECT_TEXT] = utrace_text_line,
		[DIALECT_JSON] = utrace_json_line,
		[DIALECT_CSV] = utrace_csv_line,
	};

	for (enum dialect dialect = DIALECT_TEXT; dialect < ARRAY_SIZE(readers); ++dialect)
		if (!utrace->is_settled || utrace->dialect == dialect)
			readers[dialect](utrace, line);
	return utrace->is_settled;
}

bool utrace_was_seen(const struct utrace *utrace)
{
	return utrace->dialect;
}

bool utrace_has_spans(const struct utrace *utrace)
{
	return utrace->marks.batches;
}

uint64_t utrace_finish(struct utrace *utrace)
{
	utrace_json_finish(utrace);
	marks_end_batch(&utrace->marks);
	return utrace->marks.unpaired + utrace->marks.carried_count;
}
