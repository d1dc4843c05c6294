/* SPDX-License-Identifier: MIT */
/*
 * A finished report is a tree of figures, shaped as its JSON is. Each figure carries
 * its basis, so an output only prints it. A key's suffix gives the unit: _ns, bytes or
 * _percent. A key that starts with an underscore is for tables, and is not in the JSON.
 */
#ifndef ANALYSIS_FIGURE_H
#define ANALYSIS_FIGURE_H

#include "analysis/histogram.h"
#include "model/request.h"

enum unit {
	UNIT_GROUP,
	UNIT_LIST,
	UNIT_COUNT,
	UNIT_NS,
	UNIT_BYTES,
	UNIT_PERCENT,
	UNIT_REAL,
	UNIT_FLAG,
	UNIT_TEXT
};

struct figure {
	const char *key; /* NULL in a list; it must outlive the figure */
	enum unit unit : 8;
	enum basis basis : 8;
	bool is_hidden;
	union {
		uint64_t number;
		double real;
		char *text; /* any bytes */
		struct figure *members;
	};
	struct figure *prev, *next;
};

/* A column of a table whose rows are groups. A table ends with an empty column. */
struct column {
	const char *path; /* to the figure, from the row */
	const char *heading; /* in the text, or NULL if it is not shown there */
	int width; /* as printf() takes it */
	const char *page_heading; /* on the page, or NULL if it is not shown there */
	const char *link_length; /* if set, the figure is a time, and links to that long a range */
};

static inline enum basis measured_if(bool is_known)
{
	return is_known ? BASIS_MEASURED : BASIS_UNKNOWN;
}

/* "measured", "inferred" or NULL. */
const char *basis_name(enum basis basis);

/* Each appends a figure to @parent, which may be NULL, and returns it. NaN and NULL are unknown. */
struct figure *figure_group(struct figure *parent, const char *key);
struct figure *figure_list(struct figure *parent, const char *key);
struct figure *figure_number(struct figure *parent, const char *key, uint64_t value,
			     enum basis basis);
struct figure *figure_real(struct figure *parent, const char *key, double value, enum basis basis);
struct figure *figure_flag(struct figure *parent, const char *key, bool value);
struct figure *figure_text(struct figure *parent, const char *key, const char *text);
void figure_free(struct figure *figure);

/* Each appends several figures that belong together. */
void figure_percentiles(struct figure *parent, const struct histogram *histogram);
struct figure *figure_distribution(struct figure *parent, const char *key,
				   const struct histogram *histogram, bool was_counted);
void figure_process(struct figure *parent, const struct process *process);
/* The same keys, for the row of @members processes that have the name or the cgroup of @process. */
void figure_process_group(struct figure *parent, const struct process *process, enum grouping by,
			  uint64_t members);
void figure_engine(struct figure *parent, const char *key, const struct engine *engine);

/* @path is keys with dots between. Where it leads nowhere, the result is an unknown figure. */
const struct figure *figure_at(const struct figure *group, const char *path);
/* NaN if it is unknown. */
double figure_value(const struct figure *group, const char *path);

/* The rows of the list at @path that tables show. */
#define for_each_row(row, group, path)                                                         \
	for (const struct figure *row = figure_at(group, path)->members; row; row = row->next) \
		if (!figure_at(row, "_is_unlisted")->number)

#endif
