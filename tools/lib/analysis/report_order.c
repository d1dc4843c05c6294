// SPDX-License-Identifier: MIT
/* Turns a report's tables, which are indexed for counting, into lists in the order to show them. */
#include "analysis/report_private.h"
#include "base/util.h"

static void free_usage(struct usage *usage)
{
	busy_free(&usage->busy);
	histogram_free(&usage->queue);
	histogram_free(&usage->run);
	histogram_free(&usage->latency);
	histogram_free(&usage->unfinished);
	histogram_free(&usage->waits);
}

static void free_engine(struct engine_usage *engine)
{
	free_usage(&engine->usage);
	free(engine);
}

static void free_process(struct process_usage *process)
{
	free_usage(&process->usage);
	free(process->shares);
	free(process);
}

static bool is_used(const struct usage *usage)
{
	return usage->requests || usage->waits.count || usage->busy.total_ns || usage->resets;
}

static bool is_blind(const struct usage *usage)
{
	return usage->requests && usage->blind_requests == usage->requests && !usage->busy.total_ns;
}

static int by_place(const void *first, const void *second)
{
	const struct engine *a = (*(struct engine_usage *const *)first)->engine;
	const struct engine *b = (*(struct engine_usage *const *)second)->engine;

	return COMPARE(a->device, b->device) ?: COMPARE(a->id, b->id);
}

static int by_device(const void *a, const void *b)
{
	return COMPARE(((const struct device_usage *)a)->device,
		       ((const struct device_usage *)b)->device);
}

static int by_use(const void *first, const void *second)
{
	const struct process_usage *a = *(struct process_usage *const *)first;
	const struct process_usage *b = *(struct process_usage *const *)second;

	return COMPARE(b->usage.busy.total_ns, a->usage.busy.total_ns) ?:
		       COMPARE(b->usage.requests, a->usage.requests)   ?:
		       COMPARE(a->process ? a->process->pid : 0, b->process ? b->process->pid : 0);
}

static int by_live_bytes(const void *first, const void *second)
{
	const struct creator *a = first, *b = second;

	return COMPARE(b->totals.live_bytes, a->totals.live_bytes)   ?:
		       COMPARE(b->totals.created, a->totals.created) ?:
		       COMPARE(a->process ? a->process->pid : 0, b->process ? b->process->pid : 0);
}

/* Of a device or of all. A sum is as weak as its weakest part, but an engine with no work is no part. */
static enum basis basis_of_sum(const struct report *report, const struct device_usage *device)
{
	/* Counters do not say how much the engines overlapped. */
	enum basis weakest = report->total.is_from_counters ? BASIS_INFERRED : BASIS_MEASURED;
	enum basis of_idle = report->total.is_from_counters ? BASIS_INFERRED : BASIS_UNKNOWN;
	bool has_work = false;

	for (size_t i = 0; i < report->engine_count; i++) {
		const struct usage *usage = &report->engines[i]->usage;

		if (device && report->engines[i]->engine->device != device->device)
			continue;
		of_idle = MAX(of_idle, usage->busy_basis);
		if (usage->requests || usage->busy.total_ns) {
			weakest = MIN(weakest, usage->busy_basis);
			has_work = true;
		}
	}
	return has_work ? weakest : of_idle;
}

static void arrange_engines(struct report *report)
{
	for (size_t i = 0; i < ENGINES_MAX; i++) {
		struct engine_usage *engine = report->engines[i];

		report->engines[i] = NULL;
		if (engine && !is_used(&engine->usage))
			free_engine(engine);
		else if (engine)
			report->engines[report->engine_count++] = engine;
	}
	qsort(report->engines, report->engine_count, sizeof(void *), by_place);

	for (size_t i = 0; i < report->engine_count; i++) {
		struct usage *usage = &report->engines[i]->usage;

		usage->busy_basis = usage->is_from_counters ?
					    BASIS_MEASURED :
					    MIN(usage->busy_basis ?: BASIS_MEASURED,
						report->engines[i]->engine->basis);
		report_device(report, report->engines[i]->engine->device);
	}
	for (size_t i = 0; i < report->device_count; i++)
		report->devices[i].busy_basis = basis_of_sum(report, &report->devices[i]);
	report->total.busy_basis = basis_of_sum(report, NULL);
	qsort(report->devices, report->device_count, sizeof(*report->devices), by_device);
}

static void arrange_processes(struct report *report)
{
	size_t kept = 0;

	for (size_t i = 0; i < report->process_count; i++) {
		struct process_usage *process = report->processes[i];

		if (process && !is_used(&process->usage))
			free_process(process);
		else if (process)
			report->processes[kept++] = process;
	}
	report->process_count = kept;

	for (size_t i = 0; i < kept; i++) {
		struct process_usage *process = report->processes[i];
		enum basis basis = process->share_count ? BASIS_MEASURED : report->total.busy_basis;

		for (size_t j = 0; j < process->share_count; j++)
			basis = MIN(basis, process->shares[j].engine->basis);
		if (is_blind(&process->usage))
			basis = BASIS_UNKNOWN;
		process->usage.busy_basis = process->usage.is_from_counters ? BASIS_MEASURED :
									      basis;
	}
	if (kept)
		qsort(report->processes, kept, sizeof(void *), by_use);
}

static void arrange_creators(struct objects *objects)
{
	size_t kept = 0;

	for (size_t i = 0; i < objects->creator_count; i++)
		if (objects->creators[i].totals.created)
			objects->creators[kept++] = objects->creators[i];
	objects->creator_count = kept;
	if (kept)
		qsort(objects->creators, kept, sizeof(*objects->creators), by_live_bytes);
}

void report_arrange(struct report *report)
{
	arrange_engines(report);
	arrange_processes(report);
	arrange_creators(&report->objects);
}

void report_free_lists(struct report *report)
{
	for (size_t i = 0; i < report->engine_count; i++)
		free_engine(report->engines[i]);
	for (size_t i = 0; i < report->process_count; i++)
		free_process(report->processes[i]);
	for (size_t i = 0; i < report->device_count; i++)
		busy_free(&report->devices[i].busy);
	free(report->processes);
	free_usage(&report->total);
}
