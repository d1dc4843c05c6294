// SPDX-License-Identifier: MIT
/*
 *	perf script:  COMM [PID/]TID [CPU] TIME: [PERIOD] SYSTEM:NAME: FIELDS
 *	ftrace:       COMM-TID [(PID)] [CPU] [FLAGS] TIME: NAME: FIELDS
 *
 * A task's name can hold anything, so a line is taken apart from its time,
 * forwards for the event and backwards for the task.
 */
#include "source/trace_line.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/util.h"
#include "source/tracepoint.h"

#define GUESSES		   8
#define COMM_LENGTH	   16
#define SECONDS_DIGITS_MAX 10

enum {
	SEPARATOR = 1,
	EQUALS = 2,
	END = 4,
	COLON = 8
};

static const uint8_t classes[256] = {
	[' '] = SEPARATOR, ['\t'] = SEPARATOR, [','] = SEPARATOR,
	['='] = EQUALS,	   [0] = END,	       [':'] = COLON,
};

static bool is(char c, unsigned int class)
{
	return classes[(uint8_t)c] & class;
}

static bool is_digit(char c)
{
	return (uint8_t)(c - '0') < 10;
}

static char *skip_separators(char *at)
{
	while (is(*at, SEPARATOR))
		at++;
	return at;
}

static char *skip_until(char *at, unsigned int class)
{
	while (!is(*at, class | END))
		at++;
	return at;
}

/* Returns the end of the number, which is @at if there is none. */
static ALWAYS_INLINE char *parse_number(char *at, bool hex, uint64_t *value)
{
	uint64_t sum = 0;

	if (hex || (at[0] == '0' && at[1] == 'x')) {
		*value = strtoull(at, &at, 16);
		return at;
	}
	/* Some kernels print a seqno as signed. */
	if (*at == '-') {
		*value = strtoll(at, &at, 10);
		return at;
	}
	for (uint64_t digit; (digit = (uint8_t)*at - (uint64_t)'0') < 10; at++)
		sum = sum * 10 + digit;
	*value = sum;
	return at;
}

/* Returns where the value ends, or NULL if it is not what @key takes. */
static ALWAYS_INLINE char *parse_value(char *at, enum key key, bool hex, struct firing *firing)
{
	uint64_t value;
	char *end;

	if (key == KEY_NONE)
		return skip_until(at, SEPARATOR);
	if (key == KEY_DRIVER || key == KEY_TIMELINE) {
		end = skip_until(at, SEPARATOR);
		firing_set_text(firing, key, at, end - at);
		return end;
	}

	end = parse_number(at, hex, &value);
	if (end != at && key == KEY_ENGINE && *end == ':') {
		firing_set(firing, KEY_CLASS, value);
		key = KEY_INSTANCE;
		end = parse_number(at = end + 1, false, &value);
	} else if (end != at && end[0] == '=' && end[1] == '>') { /* old=>new */
		end = parse_number(at = end + 2, hex, &value);
	}
	firing_set(firing, key, value);
	return end != at && is(*end, SEPARATOR | END) ? end : NULL;
}

/*
 * A tracepoint's lines have the same keys in the same order, so each key is first
 * compared, as one word, with the one that had its place the last time.
 */
struct guess {
	uint64_t word; /* the key and its "=" */
	uint64_t mask;
	enum key key;
	unsigned int length;
};

static _Thread_local struct guess guesses[EVENT_ID_LIMIT][GUESSES];

/* Returns the start of the value, or NULL with *@at past a word that is no key. */
static ALWAYS_INLINE char *parse_key(char **at, struct guess *guess, enum key *key)
{
	char *name = *at;
	uint64_t word;

	memcpy(&word, name, sizeof(word));
	if (guess->length && (word & guess->mask) == guess->word) {
		*key = guess->key;
		return name + guess->length;
	}

	*at = skip_until(name, SEPARATOR | EQUALS);
	if (**at != '=')
		return NULL;
	*key = tracepoint_key(name, *at - name);
	if (*at - name < (long)sizeof(word)) {
		uint64_t mask = UINT64_MAX >> 8 * (sizeof(word) - 1 - (*at - name));

		*guess = (struct guess){ word & mask, mask, *key, *at + 1 - name };
	}
	return *at + 1;
}

static bool parse_fields(char *at, const struct tracepoint *tracepoint, struct firing *firing)
{
	struct guess *own = guesses[tracepoint->id];
	uint32_t bad = 0;

	for (unsigned int place = 0; *(at = skip_separators(at)); place++) {
		char *name = at, *end;
		enum key key;
		char *value = parse_key(&at, &own[place % GUESSES], &key);

		if (!value) {
			if (!strncmp(name, "writable", strlen("writable")))
				firing_set(firing, KEY_WRITE, true);
			continue;
		}

		/* A timeline is named after a process, and may imitate a field: the last counts. */
		end = parse_value(value, key, tracepoint->hex >> key & 1, firing);
		bad = end ? bad & ~(1u << key) : bad | 1u << key;
		at = end ?: skip_until(value, SEPARATOR);
		if (!memcmp(at, ", ", 2))
			at += 2;
	}
	return !bad;
}

/* Reads the usual ".DDDDDD" ahead of @end as one word. */
static bool parse_microseconds(const char *end, uint64_t *time_ns)
{
	uint64_t word;

	memcpy(&word, end - sizeof(word), sizeof(word));
	word = (word ^ 0x3030303030302e00) & ~0xffull;
	if ((word | (word + 0x0606060606060000)) & 0xf0f0f0f0f0f0ff00)
		return false;
	word = (word * 10 + (word >> 8)) & 0x00ff00ff00ff00ff;
	word = (word * 100 + (word >> 16)) & 0x0000ffff0000ffff;
	*time_ns = (uint32_t)(word * 10000 + (word >> 32)) * NS_PER_US;
	return true;
}

/* Reads ".FRACTION" backwards from @colon. Returns its start, or NULL. */
static char *parse_fraction(const char *line, char *colon, uint64_t *time_ns)
{
	uint64_t fraction = 0, unit = 1;
	char *dot = colon;

	if (colon - line >= (long)sizeof(uint64_t) && parse_microseconds(colon, time_ns))
		return colon - strlen(".DDDDDD");

	for (; dot > line && is_digit(dot[-1]); unit *= 10)
		fraction += (*--dot - '0') * unit;
	if (dot-- == line || *dot != '.' || colon - dot < 2 || colon - dot > 10)
		return NULL;
	*time_ns = fraction * ((uint32_t)NS_PER_S / (uint32_t)unit);
	return dot;
}

/* Reads "SECONDS.FRACTION" backwards from @colon. Returns its start, or NULL. */
static char *parse_time(const char *line, char *colon, uint64_t *time_ns)
{
	uint64_t seconds = 0, fraction_ns, unit = 1;
	char *dot = parse_fraction(line, colon, &fraction_ns), *start = dot;

	if (!dot)
		return NULL;
	for (; start > line && is_digit(start[-1]); unit *= 10)
		seconds += (*--start - '0') * unit;
	if (start == dot || dot - start > SECONDS_DIGITS_MAX)
		return NULL;

	*time_ns = seconds * NS_PER_S + fraction_ns;
	return start;
}

static char *trim(const char *line, char *end)
{
	while (end > line && is(end[-1], SEPARATOR) && end[-1] != ',')
		end--;
	return end;
}

/* Reads the digits that end at @end, and returns their start. */
static char *digits_before(const char *line, char *end, uint32_t *value)
{
	uint64_t number = 0;
	char *start = end;

	while (start > line && is_digit(start[-1]))
		start--;
	if (start != end)
		parse_number(start, false, &number);
	*value = number;
	return start;
}

/* Steps back over the flags and the CPU, either of which may be absent. */
static char *skip_cpu(const char *line, char *end)
{
	char *at = end = trim(line, end);
	uint32_t cpu;

	while (at > line && at[-1] != ']' && !is(at[-1], SEPARATOR))
		at--;
	if (at != end && digits_before(at, end, &cpu) == at) /* a thread id, not flags */
		return end;
	/* trace-cmd report -l runs the CPU and the flags together. */
	if (is_digit(*at) && memchr(at, '.', end - at) && !memchr(at, '-', end - at))
		return trim(line, at);
	at = trim(line, at);
	if (at == line || at[-1] != ']')
		return end;
	at = digits_before(line, at - 1, &cpu);
	return at > line && at[-1] == '[' ? trim(line, at - 1) : end;
}

static void parse_task(char *line, char *end, struct firing *firing)
{
	char *at = skip_cpu(line, end), *open;

	if (at > line && at[-1] == ')' && (open = memrchr(line, '(', at - line))) {
		digits_before(line, at - 1, &firing->pid);
		at = trim(line, open);
	}

	end = digits_before(line, at, &firing->tid);
	if (end != at && end > line && end[-1] == '/')
		end = digits_before(line, end - 1, &firing->pid);
	end = end != at && end > line && end[-1] == '-' ? end - 1 : trim(line, end);

	*end = '\0';
	firing->comm = line;
}

/* Reads "[PERIOD] [SYSTEM:]NAME:", and leaves *@at after it. */
static const struct tracepoint *parse_name(char **at)
{
	char *name = skip_separators(*at), *end;

	if (*name == '(') /* trace-cmd report --ts-diff */
		name = skip_until(name, SEPARATOR);
	while (is_digit(*name))
		name++;
	name = skip_separators(name);
	end = strchrnul(name, ':');
	if (*end && !is(end[1], SEPARATOR | END)) {
		name = end + 1;
		end = strchrnul(name, ':');
	}
	*at = end + !!*end;
	return *end ? tracepoint_find(name, end - name) : NULL;
}

static enum line_kind parse_event(char *line, char *time, char *fields,
				  const struct tracepoint *tracepoint, struct event *event)
{
	struct firing firing;

	firing.present = firing.pid = firing.tid = 0;
	firing.foreign = false;
	firing.comm = NULL;

	/* The driver's debug prints carry the names of the functions that the tracepoints are in. */
	if (!parse_fields(fields, tracepoint, &firing) || (tracepoint->required & ~firing.present))
		return firing.foreign || (!firing.present && strstr(fields, "fence ")) ?
			       LINE_UNRELATED :
			       LINE_DAMAGED;
	if (firing.foreign)
		return LINE_UNRELATED;

	if (tracepoint->by_current)
		parse_task(line, time, &firing);
	tracepoint_event(tracepoint, &firing, event);
	return LINE_EVENT;
}

static enum line_kind make_loss(struct event *event, const char *count)
{
	event_make_loss(event, 0, is_digit(*count) ? strtoll(count, NULL, 10) : -1);
	return LINE_LOSS;
}

/* "CPU:1 [LOST 5 EVENTS]" is ftrace's, and "CPU:1 [5 EVENTS DROPPED]" trace-cmd's. */
static enum line_kind parse_timeless(const char *line, struct event *event)
{
	const char *note = strncmp(line, "CPU:", 4) ? NULL : strchr(line, '[');

	if (note && strstr(note, "EVENTS"))
		return make_loss(event, note + (strncmp(note, "[LOST ", 6) ? 1 : 6));
	if (strstr(line, "i915_") && strstr(line, "seqno="))
		return LINE_DAMAGED;
	if (!*line || *line == '#' || !strncmp(line, "CPU ", 4) || !strncmp(line, "=> ", 3))
		return LINE_UNRELATED;
	return LINE_UNKNOWN;
}

/* This is how ftrace's "trace" file says that its buffer was overwritten. */
static enum line_kind parse_comment(const char *line, struct event *event)
{
	long long kept, written;

	if (sscanf(line, "# entries-in-buffer/entries-written: %lld/%lld", &kept, &written) != 2 ||
	    kept < 0 || written <= kept)
		return LINE_UNRELATED;
	event_make_loss(event, 0, written - kept);
	return LINE_LOSS;
}

enum line_kind trace_line_parse(char *line, const char *end, struct event *event)
{
	bool is_stack = *line == '\t', timed = false;
	enum line_kind kind;

	while (!memcmp(line, "    ", 4))
		line += 4;
	line = skip_separators(line);
	if (*line == '#' && is(line[1], SEPARATOR))
		return parse_comment(line, event);

	for (char *colon = line; (colon = memchr(colon, ':', end - colon)); colon++) {
		char *time = parse_time(line, colon, &event->time_ns), *at = colon + 1;
		const struct tracepoint *tracepoint;

		if (!time)
			continue;
		tracepoint = parse_name(&at);
		if (tracepoint)
			return parse_event(line, time, at, tracepoint, event);
		if (!strncmp(colon, ": PERF_RECORD_LOST lost ", 24))
			return make_loss(event, colon + 24);

		/* Within the task's name, this may not have been the time after all. */
		timed = true;
		if (colon - line >= COMM_LENGTH)
			break;
	}

	kind = timed ? LINE_UNRELATED : parse_timeless(line, event);
	return kind == LINE_UNKNOWN && is_stack ? LINE_UNRELATED : kind;
}
