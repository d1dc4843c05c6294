// SPDX-License-Identifier: MIT
/*
 *	perf script:  COMM [PID/]TID [CPU] TIME: [PERIOD] SYSTEM:NAME: FIELDS
 *	ftrace:       COMM-TID [(PID)] [CPU] [FLAGS] TIME: NAME: FIELDS
 *	its latency-format:  COMM-TID CPUFLAGS MICROSECONDSusMARK: NAME: FIELDS
 *
 * A task's name can hold anything, so a line is taken apart from its time,
 * forwards for the event and backwards for the task.
 */
#include "import/trace_line.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/util.h"
#include "import/trace_line_private.h"

#define GUESSES		   8
#define SECONDS_DIGITS_MAX 10

#define BAD_FIELD \
	"A field is missing or is no number, as when lines have been wrapped, cut or joined."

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

/* Returns the end of the value, or NULL if it is not valid for @key. */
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
	if (end == at && hex && *at == '(') { /* "(____ptrval____)", "(ptrval)" or "(null)" */
		firing->hides_pointer = true;
		return skip_until(at, SEPARATOR);
	}
	return end != at && is(*end, SEPARATOR | END) ? end : NULL;
}

/*
 * A tracepoint's lines repeat the same keys in the same order, so first compare each key, as one
 * 64-bit word, with the key that was at its position on the previous such line.
 */
struct guess {
	uint64_t word; /* the key and its "=" */
	uint64_t mask;
	enum key key;
	unsigned int length;
};

static _Thread_local struct guess guesses[EVENT_ID_LIMIT][GUESSES];

/* Returns the start of the value. If the word is not a key, moves *@at past it and returns NULL. */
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

/* Whether the word is an event name, which means that two lines have been joined. */
static bool is_next_event(const char *word, const char *end)
{
	const char *system_end = end > word ? memrchr(word, ':', end - 1 - word) : NULL;

	word = system_end ? system_end + 1 : word;
	return end > word && end[-1] == ':' && tracepoint_find(word, end - 1 - word);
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
			else if (is_next_event(name, at))
				return false;
			continue;
		}

		/* A timeline's name holds a process name and may mimic a field, so the last wins. */
		end = parse_value(value, key, tracepoint->hex >> key & 1, firing);
		bad = end ? bad & ~(1u << key) : bad | 1u << key;
		at = end ?: skip_until(value, SEPARATOR);
		if (!memcmp(at, ", ", 2))
			at += 2;
	}
	return !bad;
}

/* Fast path: parses the usual ".DDDDDD" before @end as one 64-bit word. */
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

/* Reads "MICROSECONDSusMARK" backwards from @colon. Returns its start, or NULL. */
static char *parse_latency_time(const char *line, char *colon, uint64_t *time_ns)
{
	char *end = colon - strlen("us+"), *start = end;

	if (colon - line <= (long)strlen("us+") || memcmp(end, "us", 2) != 0)
		return NULL;
	while (start > line && is_digit(start[-1]))
		start--;
	*time_ns = strtoull(start, NULL, 10) * NS_PER_US;
	return start < end && start > line && start[-1] == ' ' ? start : NULL;
}

struct parts {
	char *line;
	char *time;
	unsigned int comm_width;
	bool may_name_buffer;
	char *name;
	char *name_end;
	char *fields;
};

/* Reads "[PERIOD] [SYSTEM:]NAME:". */
static const struct tracepoint *parse_name(char *at, struct parts *parts, struct line_facts *facts)
{
	char *name = skip_separators(at), *end;

	if (*name == '(') /* trace-cmd report --ts-diff */
		name = skip_until(name, SEPARATOR);
	while (is_digit(*name))
		name++;
	name = skip_separators(name);

	end = strchrnul(name, ':');
	facts->is_perfs = *end && !is(end[1], SEPARATOR | END) && !memchr(name, ' ', end - name);
	if (facts->is_perfs) {
		name = end + 1;
		end = strchrnul(name, ':');
	}
	parts->name = name;
	parts->name_end = end;
	parts->fields = end + !!*end;
	return *end ? tracepoint_find(name, end - name) : NULL;
}

static bool has_plain_name(const struct parts *parts)
{
	return *parts->name_end &&
	       parts->name + strspn(parts->name, NAME_LETTERS) == parts->name_end;
}

static enum line_kind parse_event(const struct parts *parts, const struct tracepoint *tracepoint,
				  struct event *event, struct line_facts *facts)
{
	struct firing firing;

	firing.present = firing.pid = firing.tid = 0;
	firing.foreign = firing.hides_pointer = false;
	firing.comm = NULL;

	/* The driver's debug prints can begin with a tracepoint's name. They are not damage. */
	if (!parse_fields(parts->fields, tracepoint, &firing) ||
	    (tracepoint->required & ~firing.present)) {
		facts->why = BAD_FIELD;
		return firing.foreign || (!firing.present && strstr(parts->fields, "fence ")) ?
			       LINE_UNRELATED :
			       LINE_DAMAGED;
	}
	if (firing.foreign)
		return LINE_UNRELATED;

	facts->buffer = tracepoint->by_current || parts->may_name_buffer ?
				trace_task_parse(parts->line, parts->time, parts->comm_width,
						 &firing) :
				0;
	tracepoint_event(tracepoint, &firing, event);
	return LINE_EVENT;
}

static enum line_kind parse_step(const struct parts *parts, struct event *event,
				 struct line_facts *facts)
{
	struct firing firing = { 0 };

	facts->why = BAD_FIELD;
	if (!xe_step_parse(parts->name, parts->name_end - parts->name, parts->fields,
			   &facts->step) ||
	    strstr(parts->fields, ": xe"))
		return LINE_DAMAGED;
	trace_task_parse(parts->line, parts->time, parts->comm_width, &firing);
	firing_task_event(&firing, event);
	return LINE_XE;
}

static enum line_kind make_loss(struct event *event, const char *count)
{
	event_make_loss(event, 0, is_digit(*count) ? strtoll(count, NULL, 10) : -1);
	return LINE_LOSS;
}

/* "CPU:1 [LOST 5 EVENTS]" is ftrace's, and "CPU:1 [5 EVENTS DROPPED]" trace-cmd's. */
static enum line_kind parse_timeless(const char *line, struct event *event)
{
	const char *cpu = strstr(line, "CPU:"), *note = cpu ? strchr(cpu, '[') : NULL;

	if (note && strstr(note, "EVENTS"))
		return make_loss(event, note + (strncmp(note, "[LOST ", 6) ? 1 : 6));
	if (strstr(line, "##### CPU ") && strstr(line, " buffer started"))
		return LINE_BUFFER_STARTED;
	if (!*line || *line == '#' || !strncmp(line, "CPU ", 4) || !strncmp(line, "=> ", 3))
		return LINE_UNRELATED;
	return LINE_UNKNOWN;
}

/* This is how ftrace's "trace" file says that its buffer was overwritten, in either format. */
static enum line_kind parse_comment(const char *line, struct event *event)
{
	long long kept, written;

	if ((sscanf(line, "# entries-in-buffer/entries-written: %lld/%lld", &kept, &written) != 2 &&
	     sscanf(line, "# latency: %*u us, #%lld/%lld", &kept, &written) != 2) ||
	    kept < 0 || written <= kept)
		return LINE_UNRELATED;
	event_make_loss(event, 0, written - kept);
	return LINE_LOSS;
}

static enum line_kind unless_ours(enum line_kind kind, const char *line, struct line_facts *facts)
{
	facts->why = trace_misfit(line);
	return facts->why ? LINE_DAMAGED : kind;
}

enum line_kind trace_line_parse(char *line, const char *end, struct event *event,
				struct line_facts *facts)
{
	bool is_stack = *line == '\t', is_timed = false, is_named = false;
	struct parts parts;
	enum line_kind kind;

	while (!memcmp(line, "    ", 4))
		line += 4;
	parts.line = line = skip_separators(line);
	parts.may_name_buffer = false;
	if (*line == '#' && is(line[1], SEPARATOR))
		return unless_ours(parse_comment(line, event), line, facts);

	for (char *colon = line; (colon = memchr(colon, ':', end - colon)); colon++) {
		const struct tracepoint *tracepoint;

		parts.comm_width = COMM_LENGTH;
		parts.time = parse_time(line, colon, &event->time_ns);
		if (!parts.time) {
			parts.comm_width = LATENCY_COMM_LENGTH;
			parts.time = parse_latency_time(line, colon, &event->time_ns);
		}
		if (!parts.time) {
			parts.may_name_buffer = true;
			continue;
		}

		tracepoint = parse_name(colon + 1, &parts, facts);
		if (tracepoint)
			return parse_event(&parts, tracepoint, event, facts);
		if (!strncmp(colon, ": PERF_RECORD_LOST lost ", 24))
			return make_loss(event, colon + 24);
		if (*parts.name_end && xe_step_kind_of(parts.name, parts.name_end - parts.name))
			return parse_step(&parts, event, facts);

		/* This "time" may be part of the task's name, so try the later colons too. */
		is_timed = true;
		is_named |= has_plain_name(&parts);
		if (colon - line >= COMM_LENGTH)
			break;
	}

	if (is_named)
		return LINE_UNRELATED;
	kind = is_timed ? LINE_UNRELATED : parse_timeless(line, event);
	return unless_ours(kind == LINE_UNKNOWN && is_stack ? LINE_UNRELATED : kind, line, facts);
}
