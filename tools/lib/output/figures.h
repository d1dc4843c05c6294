/* SPDX-License-Identifier: MIT */
/* Figures as text and as JSON. */
#ifndef OUTPUT_FIGURES_H
#define OUTPUT_FIGURES_H

#include "analysis/figure.h"
#include "output/json.h"

/* It is safe to print. */
struct phrase figure_phrase(const struct figure *figure);

/* Prints @text with each "{path}" replaced by what @format makes of that figure of @group. */
void figures_print(struct writer *writer, const char *text, const struct figure *group,
		   struct phrase (*format)(const struct figure *figure));

void figure_to_json(yajl_gen json, const char *key, const struct figure *figure);

#endif
