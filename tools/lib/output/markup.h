/* SPDX-License-Identifier: MIT */
#ifndef OUTPUT_MARKUP_H
#define OUTPUT_MARKUP_H

#include "output/writer.h"

/* Prints any bytes as text for HTML or XML, in an element or between double quotes. */
void markup_put_text(struct writer *writer, const char *text);

#endif
