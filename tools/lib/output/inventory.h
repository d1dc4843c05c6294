/* SPDX-License-Identifier: MIT */
/* The figures of an inventory of memory, as text and as CSV. */
#ifndef OUTPUT_INVENTORY_H
#define OUTPUT_INVENTORY_H

#include "output/figures.h"

void inventory_print_text(const struct figure *summary, struct writer *writer);
/* A line for each row of "processes" or, if there is that list, of "buffers". */
void inventory_print_csv(const struct figure *summary, struct writer *writer);

#endif
