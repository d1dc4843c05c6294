// SPDX-License-Identifier: MIT
#include "output/text_table.h"

#define WIDTH 80

void text_print(struct writer *writer, const struct figure *group, const char *text)
{
	figures_print(writer, text, group, figure_phrase);
}

void text_print_wrapped(struct writer *writer, const char *lead, const char *text)
{
	int indent = (int)strlen(lead), room = WIDTH - indent;

	for (; *text; lead = "") {
		const char *space = strlen(text) > (size_t)room ? memrchr(text, ' ', room + 1) :
								  NULL;
		int length = (int)(space ? space - text : (long)strlen(text));

		writer_printf(writer, "%*s%.*s\n", indent, lead, length, text);
		text += length + !!space;
	}
}

void text_print_row(struct writer *writer, const struct column *columns, const struct figure *row,
		    const char *first)
{
	const char *separator = "";

	for (const struct column *column = columns; column->path; column++) {
		if (!column->heading)
			continue;
		writer_printf(writer, "%s%s%*s", separator, column->width ? "" : " ", column->width,
			      first	  ?:
				      row ? figure_phrase(figure_at(row, column->path)).text :
					    column->heading);
		separator = " ";
		first = NULL;
	}
	writer_printf(writer, "\n");
}

size_t text_print_rows(struct writer *writer, const struct column *columns,
		       const struct figure *report, const char *path, size_t first, size_t end)
{
	size_t index = 0;

	for_each_row(row, report, path) {
		if (index >= first && index < end)
			text_print_row(writer, columns, row, NULL);
		index++;
	}
	return index - MIN(index, end);
}

void text_print_rest(struct writer *writer, size_t count, const char *where)
{
	if (count)
		writer_printf(writer, "and %zu more%s\n", count, where);
}

void text_print_table(struct writer *writer, const char *title, const struct column *columns,
		      const struct figure *report, const char *path, size_t most)
{
	if (!figure_at(report, path)->members)
		return;
	writer_printf(writer, "\n");
	text_print_row(writer, columns, NULL, title);
	text_print_rest(writer, text_print_rows(writer, columns, report, path, 0, most),
			JSON_HAS_MORE);
}

void text_print_notes(struct writer *writer, const struct figure *group)
{
	writer_printf(writer, "%s", figure_at(group, "notes")->members ? "\nNotes\n" : "");
	for_each_row(note, group, "notes")
		text_print_wrapped(writer, "- ", note->text);
}
