/* SPDX-License-Identifier: MIT */
/* Removes what terminals, web pages and mail add to text that is copied from them. */
#ifndef BASE_PASTED_H
#define BASE_PASTED_H

/* Returns the end of a prefix that needs no pasted_clean(). It may not be the longest such prefix. */
const char *pasted_plain_until(const char *start, const char *end);

/* Strips terminal escapes and turns Unicode spaces into ASCII, in place. Returns the new end. */
char *pasted_clean(char *start, const char *end);

/* Skips leading mail quote marks ('>') and Markdown backticks. */
char *pasted_unquote(char *line);

#endif
