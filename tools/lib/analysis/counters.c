// SPDX-License-Identifier: MIT
#include "analysis/counters.h"

#include <math.h>
#include <stdio.h>

const struct column counter_columns[] = {
	{ "name", "", -38, "", NULL },
	{ "min", "min", 13, "min", NULL },
	{ "mean", "mean", 13, "mean", NULL },
	{ "max", "max", 13, "max", NULL },
	{ 0 },
};

static uint64_t key_of(const char *name, uint32_t pid, const char *comm)
{
	return hash_text(name) + (pid ? pid + 2 * hash_text(comm ?: "") : 0);
}

struct class_counters counters_of_class(const struct counters *counters, unsigned int class)
{
	for (struct class_counters sums = { 0 };; sums.engines++) {
		const struct counter_row *row;
		char name[64];

		snprintf(name, sizeof(name), "%s%u" BUSY_SUFFIX, engine_classes[class].name,
			 sums.engines);
		row = hash_find(counters->rows, key_of(name, 0, NULL));
		if (!row)
			return sums;
		sums.busy_ns += row->sum / 100;
		sums.first_busy_ns += row->first_term / 100;
		sums.sampled_ns += row->periods_ns;
	}
}

const struct counter_row *counters_of_process(const struct counters *counters, unsigned int class,
					      const struct process *process)
{
	char name[64];

	snprintf(name, sizeof(name), "%s" BUSY_SUFFIX, engine_classes[class].name);
	return hash_find(counters->rows, key_of(name, process->pid, process->name));
}

static struct counter_row *add_to_row(struct counter_row **table, const struct counter_point *point)
{
	uint64_t key = key_of(point->name, point->pid, point->comm);
	struct counter_row *row = hash_find(*table, key);

	if (!row && HASH_COUNT(*table) == COUNTER_ROWS_MAX)
		return NULL;
	if (!row) {
		row = xalloc(sizeof(*row));
		*row = (struct counter_row){ key, HASH_COUNT(*table), point->pid,
					     .min = point->value, .max = point->value };
		snprintf(row->name, sizeof(row->name), "%s", point->name);
		snprintf(row->comm, sizeof(row->comm), "%s", point->comm ?: "");
		hash_add(*table, row);
	}

	row->min = fmin(row->min, point->value);
	row->max = fmax(row->max, point->value);
	row->sum += point->value * (double)point->period_ns;
	row->periods_ns += (double)point->period_ns;
	row->first_term = row->first_term ?: row->sum;
	return row;
}

const struct counter_row *counters_add(struct counters *counters, const struct scope *scope,
				       struct counter_point *point)
{
	const struct process_choice *choice = &scope->filter->processes;
	uint64_t chosen = process_choice_match(choice, point->pid, point->comm) |
			  lineage_match(hash_find(scope->lineage->relatives, point->pid), choice);
	uint64_t start_ns = MAX(point->time_ns - point->period_ns, scope->from_ns);
	struct counter_row *row;

	counters->chosen_processes |= chosen;
	point->time_ns = MIN(point->time_ns, scope->to_ns);
	if (start_ns >= point->time_ns || (point->pid && choice->count && !chosen))
		return NULL;

	point->period_ns = point->time_ns - start_ns;
	row = add_to_row(&counters->rows, point);
	counters->overflowed |= !row;
	counters->longest_period_ns = MAX(counters->longest_period_ns, point->period_ns);
	counters->first_end_ns = counters->first_end_ns ?: point->time_ns;
	if (row && point->value > 0 && start_ns < counters->first_end_ns)
		row->began_above_zero = true;
	return row;
}

void counters_describe(const struct counters *counters, struct figure *report)
{
	struct figure *list = figure_list(report, "counters");

	for (const struct counter_row *counter = counters->rows; counter;
	     counter = counter->hh.next) {
		struct figure *row = figure_group(list, NULL);

		figure_text(row, "name", counter->name);
		figure_number(row, "pid", counter->pid, measured_if(counter->pid));
		figure_text(row, "process", counter->pid ? counter->comm : NULL);
		figure_real(row, "min", counter->min, BASIS_MEASURED);
		figure_real(row, "mean", counter->sum / counter->periods_ns, BASIS_MEASURED);
		figure_real(row, "max", counter->max, BASIS_MEASURED);
		figure_flag(row, "_is_unlisted", counter->pid || !(counter->min || counter->max));
	}
}
