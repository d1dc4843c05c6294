// SPDX-License-Identifier: MIT
/* What u_trace's dialects have in common: the names of events, and their payloads. */
#include "spans/utrace_event.h"

#include "base/text.h"

#define DRIVER_PREFIX "intel_"
#define DIGITS_MAX    19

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

/* Values are not quoted, so each runs up to the next ", key=". */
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

/* Strips "begin_", "start_" or "end_", which comes first in *@name or after the driver's prefix. */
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
		span_pairing_end_batch(&utrace->pairing);
	else if (!utrace->pairing.count)
		utrace->dialect = dialect;
}

/* Only a begin or an end may change the dialect: an instant could be the program's own output. */
void utrace_add_event(struct utrace *utrace, enum dialect dialect)
{
	char *name = utrace->name;
	enum mark_kind kind = classify(&name);

	if (dialect != utrace->dialect && (kind == MARK_INSTANT || utrace->is_settled))
		return;
	if (dialect != utrace->dialect) {
		span_pairing_forget(&utrace->pairing);
		utrace->steady = (struct steady_clock){ 0 };
		utrace->dialect = dialect;
	}
	utrace->is_settled |= kind == MARK_END && utrace->pairing.count;
	name[strnlen(name, SPAN_NAME_SIZE - 1)] = '\0';

	/* The time is 0 if the GPU never wrote the timestamp. */
	if (utrace->time_ns)
		span_pairing_add(&utrace->pairing, kind, name,
				 MIN(utrace->clock.convert(utrace->clock.context, utrace->time_ns),
				     NO_TIME - 1),
				 &utrace->params);
}

void utrace_start_frame(struct utrace *utrace, uint64_t number)
{
	span_pairing_end_batch(&utrace->pairing);
	utrace->pairing.frame = number;
	utrace->pairing.starts_frame = true;
}
