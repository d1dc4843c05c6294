// SPDX-License-Identifier: MIT
#include "analysis/figure.h"

#include <math.h>

#include "base/text.h"

const char *basis_name(enum basis basis)
{
	return basis == BASIS_MEASURED ? "measured" : basis == BASIS_INFERRED ? "inferred" : NULL;
}

static bool ends_with(const char *key, const char *suffix)
{
	return key && strlen(key) >= strlen(suffix) &&
	       !strcmp(key + strlen(key) - strlen(suffix), suffix);
}

static struct figure *append(struct figure *parent, const char *key, enum unit unit,
			     enum basis basis)
{
	struct figure *figure = xalloc(sizeof(*figure));

	*figure = (struct figure){ key, unit, basis, .is_hidden = key && *key == '_' };
	if (parent)
		DL_APPEND(parent->members, figure);
	return figure;
}

struct figure *figure_group(struct figure *parent, const char *key)
{
	return append(parent, key, UNIT_GROUP, BASIS_MEASURED);
}

struct figure *figure_list(struct figure *parent, const char *key)
{
	return append(parent, key, UNIT_LIST, BASIS_MEASURED);
}

struct figure *figure_number(struct figure *parent, const char *key, uint64_t value,
			     enum basis basis)
{
	enum unit unit = ends_with(key, "bytes") ? UNIT_BYTES : UNIT_COUNT;
	struct figure *figure = append(parent, key, ends_with(key, "_ns") ? UNIT_NS : unit, basis);

	figure->number = basis ? value : 0;
	return figure;
}

struct figure *figure_real(struct figure *parent, const char *key, double value, enum basis basis)
{
	struct figure *figure = append(parent, key,
				       ends_with(key, "_percent") ? UNIT_PERCENT : UNIT_REAL,
				       isfinite(value) ? basis : BASIS_UNKNOWN);

	figure->real = value;
	return figure;
}

struct figure *figure_flag(struct figure *parent, const char *key, bool value)
{
	struct figure *figure = append(parent, key, UNIT_FLAG, BASIS_MEASURED);

	figure->number = value;
	return figure;
}

struct figure *figure_text(struct figure *parent, const char *key, const char *text)
{
	struct figure *figure = append(parent, key, UNIT_TEXT, measured_if(text));

	figure->text = text ? xasprintf("%s", text) : NULL;
	return figure;
}

void figure_free(struct figure *figure)
{
	for (struct figure *next; figure; figure = next) {
		/* Its members go next, which needs no recursion. */
		if (figure->unit <= UNIT_LIST && figure->members) {
			figure->members->prev->next = figure->next;
			figure->next = figure->members;
		}
		if (figure->unit == UNIT_TEXT)
			free(figure->text);
		next = figure->next;
		free(figure);
	}
}

static enum basis basis_of(const struct histogram *histogram)
{
	return histogram->inferred ? BASIS_INFERRED : BASIS_MEASURED;
}

void figure_percentiles(struct figure *parent, const struct histogram *histogram)
{
	static const char *const keys[] = { "p50_ns", "p95_ns", "p99_ns", "max_ns" };
	static const unsigned int percents[] = { 50, 95, 99, 100 };
	enum basis basis = histogram->count ? basis_of(histogram) : BASIS_UNKNOWN;

	for (size_t i = 0; i < ARRAY_SIZE(keys); i++)
		figure_number(parent, keys[i],
			      basis ? histogram_percentile(histogram, percents[i]) : 0, basis);
	figure_text(parent, "basis", basis_name(basis));
}

struct figure *figure_distribution(struct figure *parent, const char *key,
				   const struct histogram *histogram, bool was_counted)
{
	struct figure *group = figure_group(parent, key);

	figure_number(group, "count", histogram->count, measured_if(was_counted));
	figure_number(group, "total_ns", histogram->sum,
		      was_counted ? basis_of(histogram) : BASIS_UNKNOWN);
	figure_percentiles(group, histogram);
	return group;
}

void figure_process(struct figure *parent, const struct process *process)
{
	figure_number(parent, "pid", process ? process->pid : 0, measured_if(process));
	figure_text(parent, "name", process && process->is_named ? process->name : NULL);
	figure_flag(parent, "pid_is_thread", process && process->is_thread);
	figure_text(parent, "_label", process_label(process).text);
}

void figure_process_group(struct figure *parent, const struct process *process, enum grouping by,
			  uint64_t members)
{
	const char *name = process_group_name(process, by);

	figure_number(parent, "pid", 0, BASIS_UNKNOWN);
	figure_text(parent, "name", *name ? name : NULL);
	figure_flag(parent, "pid_is_thread", false);
	figure_text(parent, "_label", phrase_group(name, members).text);
	figure_number(parent, "members", members, BASIS_MEASURED);
}

void figure_engine(struct figure *parent, const char *key, const struct engine *engine)
{
	char name[ENGINE_NAME_SIZE];

	figure_text(parent, key, engine->id ? engine_name(name, engine->id) : NULL);
	figure_text(parent, "class", engine_class_name(engine->id));
	figure_number(parent, "device", engine->device,
		      measured_if(engine->device != DEVICE_UNKNOWN));
}

const struct figure *figure_at(const struct figure *group, const char *path)
{
	static const struct figure unknown = { .unit = UNIT_GROUP };

	for (size_t length; *path; path += length + !!path[length]) {
		length = strcspn(path, ".");
		group = group->unit == UNIT_GROUP ? group->members : NULL;
		while (group && (strncmp(group->key, path, length) != 0 || group->key[length]))
			group = group->next;
		if (!group)
			return &unknown;
	}
	return group;
}

double figure_value(const struct figure *group, const char *path)
{
	const struct figure *figure = figure_at(group, path);
	bool is_real = figure->unit == UNIT_REAL || figure->unit == UNIT_PERCENT;

	return !figure->basis ? NAN : is_real ? figure->real : (double)figure->number;
}
