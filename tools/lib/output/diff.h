/* SPDX-License-Identifier: MIT */
/* A judged comparison, in each format. */
#ifndef OUTPUT_DIFF_H
#define OUTPUT_DIFF_H

#include "analysis/diff.h"
#include "output/writer.h"

void diff_print_text(const struct diff *diff, struct writer *writer);
void diff_print_json(const struct diff *diff, struct writer *writer);

#endif
