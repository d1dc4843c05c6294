// SPDX-License-Identifier: MIT
/* u_trace's "print_csv": four columns, and then the payload with its commas unquoted. */
#include "source/utrace_private.h"

struct cell {
	const char *text;
	size_t length;
};

/* Returns what follows the four cells, or NULL if there are fewer. */
static const char *split(const char *line, char separator, struct cell cells[CSV_COLUMNS])
{
	for (struct cell *cell = cells; cell < cells + CSV_COLUMNS; cell++) {
		const char *end = strchrnul(line, separator);

		if (!*end && cell < cells + CSV_COLUMNS - 1)
			return NULL;
		cell->text = line + strspn(line, " \"");
		cell->length = utrace_word(cell->text);
		if (cell->text + cell->length + strspn(cell->text + cell->length, " \"") != end)
			cell->length = 0;
		line = end + !!*end;
	}
	return line;
}

/* A spreadsheet may have changed the separator, or the order. */
static void read_header(struct utrace *utrace, const char *line)
{
	static const char *const names[] = { "frame", "batch", "time_ns", "event" };
	const char *separator = strpbrk(line, ",;\t");
	unsigned int places[CSV_COLUMNS], found = 0;
	struct cell cells[CSV_COLUMNS];

	if (!separator || !split(line, *separator, cells))
		return;
	for (unsigned int place = 0; place < CSV_COLUMNS; place++) {
		for (unsigned int column = 0; column < CSV_COLUMNS; column++) {
			if (cells[place].length == strlen(names[column]) &&
			    !strncasecmp(cells[place].text, names[column], cells[place].length)) {
				places[column] = place;
				found |= 1u << column;
			}
		}
	}
	if (found != (1u << CSV_COLUMNS) - 1)
		return;

	memcpy(utrace->csv.places, places, sizeof(places));
	utrace->csv.separator = *separator;
	utrace->dialect = DIALECT_CSV;
	marks_end_batch(&utrace->marks);
}

/* Returns the payload, or NULL if this is no row. */
static const char *read_row(const struct utrace *utrace, const char *line,
			    struct cell cells[CSV_COLUMNS], uint64_t numbers[CSV_EVENT])
{
	const char *payload = split(line, utrace->csv.separator, cells);

	for (unsigned int column = 0; payload && column < CSV_EVENT; column++) {
		const struct cell *cell = &cells[utrace->csv.places[column]];

		if (utrace_number(cell->text, &numbers[column]) != cell->text + cell->length)
			return NULL;
	}
	return payload && cells[utrace->csv.places[CSV_EVENT]].length ? payload : NULL;
}

/* Puts back the commas of a payload that a spreadsheet has taken for cells, and perhaps quoted. */
static void set_payload(struct utrace *utrace, const char *cells)
{
	char payload[SPAN_PARAMS_SIZE], *out = payload, separator = utrace->csv.separator;
	bool quoted = false;

	for (const char *c = cells; *c && out < payload + sizeof(payload) - 1; c++) {
		if (*c == '"' && quoted && c[1] == '"')
			*out++ = *c++;
		else if (*c == '"' && (quoted || c == cells || c[-1] == separator))
			quoted = !quoted;
		else
			*out++ = (char)(*c == separator && !quoted ? ',' : *c);
	}
	*out = '\0';
	utrace_set_payload(utrace, payload);
}

/* Steps over a program's own unfinished line, to the number that the row begins with. */
static const char *row_start(const char *line)
{
	for (const char *c = line; *c; c++) {
		const char *end = c;
		int numbers = 0;

		for (uint64_t number;
		     numbers < CSV_EVENT && (end = utrace_number(end, &number)) && *end == ',';
		     end++)
			numbers++;
		if (numbers == CSV_EVENT)
			return c;
		c += strspn(c, "0123456789");
		if (!*c)
			break;
	}
	return line;
}

void utrace_csv_line(struct utrace *utrace, const char *line)
{
	struct cell cells[CSV_COLUMNS], *event = &cells[utrace->csv.places[CSV_EVENT]];
	uint64_t numbers[CSV_EVENT];
	const char *payload = read_row(utrace, line, cells, numbers) ?:
				      read_row(utrace, row_start(line), cells, numbers);

	if (!payload) {
		read_header(utrace, line);
		return;
	}

	/* With no header above it, it may be a row of the program's own. */
	if (!utrace->dialect && !strstr(event->text, "begin_") && !strstr(event->text, "end_"))
		return;

	if (numbers[CSV_FRAME] != utrace->marks.frame)
		utrace_start_frame(utrace, numbers[CSV_FRAME]);
	else if (numbers[CSV_BATCH] != utrace->csv.batch)
		marks_end_batch(&utrace->marks);
	utrace->csv.batch = numbers[CSV_BATCH];
	utrace->time_ns = numbers[CSV_TIME];
	utrace_set_name(utrace, event->text, event->length);
	set_payload(utrace, payload);
	utrace_add_event(utrace, DIALECT_CSV);
}
