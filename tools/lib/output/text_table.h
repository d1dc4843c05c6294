/* SPDX-License-Identifier: MIT */
/* Figures for people: sentences and tables of 80 columns. */
#ifndef OUTPUT_TEXT_TABLE_H
#define OUTPUT_TEXT_TABLE_H

#include "output/figures.h"

#define JSON_HAS_MORE "; --format json has them all"

/* As figures_print(), with figure_phrase(). */
void text_print(struct writer *writer, const struct figure *group, const char *text);
/* Fills lines, the first after @lead and the others under it. @text must be safe to print. */
void text_print_wrapped(struct writer *writer, const char *lead, const char *text);

/* With no @row, prints the headings. @first, unless it is NULL, replaces the first cell. */
void text_print_row(struct writer *writer, const struct column *columns, const struct figure *row,
		    const char *first);
/* Prints the rows from @first up to @end, and returns how many come after them. */
size_t text_print_rows(struct writer *writer, const struct column *columns,
		       const struct figure *report, const char *path, size_t first, size_t end);
void text_print_rest(struct writer *writer, size_t count, const char *where);
/* Prints nothing if the list is empty. */
void text_print_table(struct writer *writer, const char *title, const struct column *columns,
		      const struct figure *report, const char *path, size_t most);
void text_print_notes(struct writer *writer, const struct figure *group);

#endif
