// SPDX-License-Identifier: MIT
#include "analysis/frequency.h"

/* A frequency holds from one change to the next, so nothing is known before the first. */
static void advance(struct frequency *frequency, const struct scope *scope, uint64_t time_ns)
{
	uint64_t start = MAX(frequency->last_ns, scope->from_ns), end = MIN(time_ns, scope->to_ns);

	if (frequency->changes && start <= end) {
		frequency->known_ns += end - start;
		frequency->mhz_ns += (double)frequency->last_mhz * (double)(end - start);
		frequency->min_mhz = frequency->max_mhz ?
					     MIN(frequency->min_mhz, frequency->last_mhz) :
					     frequency->last_mhz;
		frequency->max_mhz = MAX(frequency->max_mhz, frequency->last_mhz);
	}
	frequency->last_ns = time_ns;
}

void frequency_add(struct frequency *frequency, const struct scope *scope,
		   const struct event *event)
{
	advance(frequency, scope, event->time_ns);
	frequency->last_mhz = event->value[FIELD(MHZ)];
	frequency->changes++;
}

void frequency_describe(struct frequency *frequency, const struct scope *scope,
			const struct counters *counters, struct figure *gpu)
{
	const struct counter_row *row = hash_find(counters->rows, hash_text(FREQUENCY_COUNTER));
	struct figure *group = figure_group(gpu, "frequency");

	advance(frequency, scope, scope->last_ns);
	/* A recording has samples where another capture has each change. */
	if (row && row->min >= 0 && row->max < UINT32_MAX && row->periods_ns < 1e18)
		*frequency = (struct frequency){ .min_mhz = (uint64_t)row->min,
						 .max_mhz = (uint64_t)row->max,
						 .known_ns = (uint64_t)row->periods_ns,
						 .mhz_ns = row->sum };

	figure_number(group, "min_mhz", frequency->min_mhz, measured_if(frequency->max_mhz));
	figure_real(group, "mean_mhz", frequency->mhz_ns / (double)frequency->known_ns,
		    BASIS_MEASURED);
	figure_number(group, "max_mhz", frequency->max_mhz, measured_if(frequency->max_mhz));
}
