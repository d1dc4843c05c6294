// SPDX-License-Identifier: MIT
/* u_trace's "print" format. Any line may be prefixed by the program's own unterminated output. */
#include "base/text.h"
#include "spans/utrace_event.h"

#define TIME_DIGITS 16

/* Steps back from @at over a run of @characters. Returns NULL if the run is empty. */
static const char *back_over(const char *line, const char *at, const char *characters)
{
	const char *start = at;

	while (start && start > line && strchr(characters, start[-1]))
		start--;
	return start == at ? NULL : start;
}

/* Whether "TIME +DELTA" comes just before @colon. */
static bool read_time(const char *line, const char *colon, uint64_t *time_ns)
{
	const char *delta = back_over(line, back_over(line, colon, "0123456789"), "+-");
	const char *end = back_over(line, delta, " \t"),
		   *start = back_over(line, end, "0123456789");

	if (!start || end - start < TIME_DIGITS)
		return false;
	/* Extra leading digits are program output: a time needs them only after 115 days. */
	return utrace_number(end - TIME_DIGITS, time_ns);
}

static bool read_event(struct utrace *utrace, const char *line)
{
	const char *colon = strchr(line, ':'), *name;
	size_t length;

	while (colon && !read_time(line, colon, &utrace->time_ns))
		colon = strchr(colon + 1, ':');
	if (!colon)
		return false;

	name = colon + 1 + strspn(colon + 1, " \t");
	length = utrace_word(name);
	if (length) {
		utrace_set_name(utrace, name, length);
		utrace_set_payload(utrace, name + length + (name[length] == ':'));
		utrace_add_event(utrace, DIALECT_TEXT);
	}
	return true;
}

/* Whether @line ends with @words, a number and then @unit. */
static bool ends_with(const char *line, const char *words, const char *unit, uint64_t *number)
{
	const char *at = strstr(line, words),
		   *end = at ? utrace_number(at + strlen(words), number) : NULL;

	if (end && text_after(end, " (ctx "))
		return true;
	end = end ? text_after(end, unit) : NULL;
	return end && !end[strspn(end, " \t")];
}

void utrace_text_line(struct utrace *utrace, const char *line)
{
	uint64_t number;

	if (read_event(utrace, line))
		return;

	if (strstr(line, "+----- NS -----+")) {
		utrace_see_header(utrace, DIALECT_TEXT);
	} else if (utrace->dialect != DIALECT_TEXT) {
		return;
	} else if (ends_with(line, "ELAPSED: ", " ns", &number)) {
		span_pairing_end_batch(&utrace->pairing);
	} else if (ends_with(line, "END OF FRAME ", "", &number)) {
		utrace_start_frame(utrace, number + 1);
	}
}
