/* SPDX-License-Identifier: MIT */
#ifndef OUTPUT_CSV_H
#define OUTPUT_CSV_H

/* Longer text is cut. */
#define CSV_TEXT_MAX  1000
#define CSV_CELL_SIZE (4 * CSV_TEXT_MAX + 8)

/* Puts any bytes as one cell that a spreadsheet takes for text. Returns the end. */
char *csv_put_text(char *out, const char *raw);

#endif
