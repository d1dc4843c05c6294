// SPDX-License-Identifier: MIT
/* u_trace's "print_csv": four columns, and then the payload with its commas unquoted. */
#include <stdlib.h>

#include "base/error.h"
#include "spans/utrace_event.h"

#define CELLS_MAX 32

/* No batch runs this soon after the GPU clock starts, so "1,2,3,four" is the program's output. */
#define EARLIEST_NS NS_PER_MS

struct row {
	char text[2 * SPAN_PARAMS_SIZE];
	char *cells[CELLS_MAX];
	unsigned int count;
};

/* Mesa quotes nothing, but a spreadsheet does. The last cell takes whatever is left. */
static void split(struct row *row, const char *line, char separator)
{
	char *out = row->cells[0] = row->text;
	bool quoted = false;

	row->count = 1;
	for (const char *c = line; *c && out < row->text + sizeof(row->text) - 1; c++) {
		if (*c == '"' && quoted && c[1] == '"') {
			*out++ = *c++;
		} else if (*c == '"' && (quoted || out == row->cells[row->count - 1])) {
			quoted = !quoted;
		} else if (*c == separator && !quoted && row->count < CELLS_MAX) {
			*out++ = '\0';
			row->cells[row->count++] = out;
		} else {
			*out++ = *c;
		}
	}
	*out = '\0';
}

/* Skips leading spaces. Returns the length of the cell's word, or 0 unless it has exactly one. */
static size_t only_word(const char **cell)
{
	size_t length = utrace_word(*cell += strspn(*cell, " "));

	return (*cell)[length + strspn(*cell + length, " ")] ? 0 : length;
}

/*
 * Finds the columns that a spreadsheet added. The payload follows Mesa's four columns, and runs on
 * under unnamed ones. If no column follows the four, any other column may be payload.
 */
static void find_extras(struct utrace *utrace, const struct row *header)
{
	unsigned int first = 0;

	for (unsigned int column = 0; column < CSV_COLUMNS; column++)
		first = MAX(first, utrace->csv.places[column] + 1);
	utrace->csv.width = header->count;
	utrace->csv.payload_place = first;
	utrace->csv.extras = 0;
	for (unsigned int place = 0; first < header->count && place < header->count; place++)
		if (place < first || (place > first && *header->cells[place]))
			utrace->csv.extras |= 1u << place;
}

/* A spreadsheet may have changed the separator or the order, or added columns. */
static void read_header(struct utrace *utrace, const char *line)
{
	static const char *const names[] = { "frame", "batch", "time_ns", "event" };
	const char *separator = strpbrk(line, ",;\t");
	unsigned int places[CSV_COLUMNS], found = 0;
	struct row row;

	if (!separator || !strcasestr(line, "batch"))
		return;
	split(&row, line, *separator);
	for (unsigned int place = 0; place < row.count; place++) {
		const char *cell = row.cells[place];
		size_t length = only_word(&cell);

		for (unsigned int column = 0; column < CSV_COLUMNS; column++) {
			if (length == strlen(names[column]) &&
			    !strncasecmp(cell, names[column], length)) {
				places[column] = place;
				found |= 1u << column;
			}
		}
	}
	if (found != (1u << CSV_COLUMNS) - 1)
		return;
	memcpy(utrace->csv.places, places, sizeof(places));
	utrace->csv.separator = *separator;
	find_extras(utrace, &row);
	utrace_see_header(utrace, DIALECT_CSV);
}

/* A spreadsheet may write a count as 3.0 or 3E+00. Reject a time like that: it has been rounded. */
static bool read_number(const char *cell, enum csv_column column, uint64_t *number)
{
	const char *end = utrace_number(cell += strspn(cell, " "), number);
	char *real_end;
	double real;

	if (end && column != CSV_TIME && *end && strchr(".eE", *end)) {
		real = strtod(cell, &real_end);
		*number = real < UINT32_MAX ? (uint64_t)real : 0;
		end = (double)*number == real ? real_end : NULL;
	}
	return end && !end[strspn(end, " ")];
}

/* Parses Mesa's four columns and removes them from @row, leaving the payload's cells. */
static bool read_row(struct utrace *utrace, struct row *row, const char *line,
		     uint64_t numbers[CSV_EVENT])
{
	split(row, line, utrace->csv.separator);
	for (unsigned int column = 0; column < CSV_COLUMNS; column++) {
		unsigned int place = utrace->csv.places[column];
		const char *cell = place < row->count && row->cells[place] ? row->cells[place] : "";
		size_t length = column == CSV_EVENT ? only_word(&cell) : 0;

		if (length)
			utrace_set_name(utrace, cell, length);
		else if (column == CSV_EVENT || !read_number(cell, column, &numbers[column]))
			return false;
		row->cells[place] = NULL;
	}
	return true;
}

/* Commas in the payload shift the later columns. A key=value cell is kept under any heading. */
static void drop_extras(const struct utrace *utrace, struct row *row)
{
	unsigned int surplus = row->count - MIN(row->count, utrace->csv.width);

	for_each_bit(extra, utrace->csv.extras) {
		size_t place = extra + (extra > utrace->csv.payload_place ? surplus : 0);

		if (place < row->count && row->cells[place] && !strchr(row->cells[place], '='))
			row->cells[place] = NULL;
	}
}

static void set_payload(struct utrace *utrace, const struct row *row)
{
	char payload[sizeof(row->text)], *out = payload;

	for (unsigned int place = 0; place < row->count; place++)
		if (row->cells[place])
			out = stpcpy(stpcpy(out, out == payload ? "" : ","), row->cells[place]);
	*out = '\0';
	utrace_set_payload(utrace, payload);
}

/* Skips the program's unterminated output before a row. Returns the row's first number. */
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

static bool ends_with_digits(uint64_t number, uint64_t last)
{
	uint64_t scale = 10;

	while (scale <= last && scale <= UINT64_MAX / 10)
		scale *= 10;
	return number % scale == last;
}

/* Reads a row that follows program output, whose last digits may have joined the frame number. */
static bool read_glued_row(struct utrace *utrace, struct row *row, const char *line,
			   uint64_t numbers[CSV_EVENT])
{
	uint64_t frame = utrace->pairing.frame;

	if (!read_row(utrace, row, row_start(line), numbers))
		return false;
	if (ends_with_digits(numbers[CSV_FRAME], frame))
		numbers[CSV_FRAME] = frame;
	else if (ends_with_digits(numbers[CSV_FRAME], frame + 1))
		numbers[CSV_FRAME] = frame + 1;
	return true;
}

/* Until the input is known to be CSV, accept only begins and ends: other rows may not be Mesa's. */
void utrace_csv_line(struct utrace *utrace, const char *line)
{
	bool is_mark = strstr(line, "begin_") || strstr(line, "start_") || strstr(line, "end_");
	bool is_csv = utrace->dialect == DIALECT_CSV;
	uint64_t numbers[CSV_EVENT];
	struct row row;

	if ((!is_mark && !is_csv) || (!read_row(utrace, &row, line, numbers) &&
				      !read_glued_row(utrace, &row, line, numbers))) {
		if (is_mark && is_csv && row.count >= CSV_COLUMNS && !utrace->csv.has_warned) {
			warning("rows whose numbers are not whole are left out\nA spreadsheet may have rounded them. Use the file as Mesa wrote it.");
			utrace->csv.has_warned = true;
		}
		read_header(utrace, line);
		return;
	}
	if (!is_mark && numbers[CSV_TIME] < EARLIEST_NS)
		return;

	if (numbers[CSV_FRAME] != utrace->pairing.frame)
		utrace_start_frame(utrace, numbers[CSV_FRAME]);
	else if (numbers[CSV_BATCH] != utrace->csv.batch)
		span_pairing_end_batch(&utrace->pairing);
	utrace->csv.batch = numbers[CSV_BATCH];
	utrace->time_ns = numbers[CSV_TIME];
	drop_extras(utrace, &row);
	set_payload(utrace, &row);
	utrace_add_event(utrace, DIALECT_CSV);
}
