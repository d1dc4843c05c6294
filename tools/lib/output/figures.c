// SPDX-License-Identifier: MIT
#include "output/figures.h"

#include <stdio.h>

struct phrase figure_phrase(const struct figure *figure)
{
	struct phrase phrase = phrase_count(figure->number);

	if (!figure->basis)
		return phrase_unknown;
	if (figure->unit == UNIT_NS)
		phrase = phrase_duration(figure->number);
	else if (figure->unit == UNIT_BYTES)
		phrase = phrase_bytes(figure->number);
	else if (figure->unit == UNIT_TEXT)
		phrase = phrase_text(figure->text);
	else if (figure->unit != UNIT_COUNT)
		snprintf(phrase.text, sizeof(phrase.text),
			 figure->unit == UNIT_PERCENT ? "%.1f%%" : "%.6g", figure->real);
	return phrase_marked(phrase, figure->basis == BASIS_INFERRED);
}

void figures_print(struct writer *writer, const char *text, const struct figure *group,
		   struct phrase (*format)(const struct figure *figure))
{
	for (const char *brace; (brace = strchr(text, '{')); text = strchr(brace, '}') + 1) {
		char path[64];

		sscanf(brace, "{%63[^}]", path);
		writer_printf(writer, "%.*s%s", (int)(brace - text), text,
			      format(figure_at(group, path)).text);
	}
	writer_printf(writer, "%s", text);
}

/* NOLINTNEXTLINE(misc-no-recursion): the sections fix the depth. */
void figure_to_json(yajl_gen json, const char *key, const struct figure *figure)
{
	if (!figure->basis) {
		json_null(json, key);
	} else if (figure->unit <= UNIT_LIST) {
		(figure->unit == UNIT_LIST ? json_begin_array : json_begin_object)(json, key);
		for (const struct figure *member = figure->members; member; member = member->next)
			if (!member->is_hidden)
				figure_to_json(json, member->key, member);
		(figure->unit == UNIT_LIST ? yajl_gen_array_close : yajl_gen_map_close)(json);
	} else if (figure->unit == UNIT_TEXT) {
		json_string(json, key, figure->text);
	} else if (figure->unit == UNIT_FLAG) {
		json_bool(json, key, figure->number);
	} else if (figure->unit == UNIT_REAL || figure->unit == UNIT_PERCENT) {
		json_real(json, key, figure->real);
	} else {
		json_integer(json, key, figure->number);
	}
}
