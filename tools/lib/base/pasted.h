/* SPDX-License-Identifier: MIT */
/* What terminals, web pages and mail add to text that is copied from them. */
#ifndef BASE_PASTED_H
#define BASE_PASTED_H

/* Returns how far the text is sure to have nothing for pasted_clean() to do, which may be short. */
const char *pasted_plain_until(const char *start, const char *end);

/* Takes colours out, and makes every kind of space a plain one. Returns the new end. */
char *pasted_clean(char *start, const char *end);

/* Returns what follows any marks of quoting in a mail, or Markdown's code fence. */
char *pasted_unquote(char *line);

#endif
