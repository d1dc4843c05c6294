// SPDX-License-Identifier: MIT
#include <inttypes.h>
#include <math.h>
#include <stdio.h>

#include "base/phrase.h"
#include "output/report.h"

/* As "%.2f", or "n/a" for what is unknown. */
static struct phrase figure(double value)
{
	struct phrase phrase = { "n/a" };

	if (isfinite(value))
		snprintf(phrase.text, sizeof(phrase.text), "%.2f", value);
	return phrase;
}

static struct phrase ring_name(const struct engine *engine)
{
	unsigned int class = I915_TRACE_ENGINE_CLASS(engine->id),
		     instance = I915_TRACE_ENGINE_INSTANCE(engine->id);
	struct phrase phrase = { "?" };

	if (class == ENGINE_CLASS_RING)
		snprintf(phrase.text, sizeof(phrase.text), "%u", instance);
	else if (instance == I915_TRACE_INSTANCE_VIRTUAL)
		snprintf(phrase.text, sizeof(phrase.text), "255:254");
	else if (engine->id)
		snprintf(phrase.text, sizeof(phrase.text), "%u:%u", class, instance);
	return phrase;
}

static void print_engine(struct writer *writer, const struct engine_usage *engine,
			 double percent_per_ns, bool delays)
{
	const struct classic_sums *sums = &engine->classic;
	bool known = engine->usage.busy_basis != BASIS_UNKNOWN;
	double share = known ? percent_per_ns : NAN, delay_share = sums->readied ? share : NAN;
	double batches_us = (double)sums->batches * NS_PER_US,
	       readied_us = (double)sums->readied * NS_PER_US;

	writer_printf(writer, "Ring%s: %" PRIu64 " batches, %s (%s) avg batch us, ",
		      ring_name(engine->engine).text,
		      known ? sums->batches : engine->usage.requests,
		      figure((double)sums->to_complete_ns / batches_us).text,
		      figure((double)sums->to_out_ns / batches_us).text);
	writer_printf(writer, "%s%% idle, %s%% busy, %s%% runnable, %s%% queued, %s%% wait",
		      figure(100 - MIN(100, share * (double)engine->usage.busy.total_ns)).text,
		      figure(share * (double)sums->busy_ns).text,
		      figure(delay_share * (double)sums->runnable_ns).text,
		      figure(delay_share * (double)sums->queued_ns).text,
		      figure(percent_per_ns * (double)engine->usage.waits.sum).text);
	if (delays)
		writer_printf(
			writer, ", submit/execute/save-avg=(%s/%s/%s)",
			figure((double)sums->queued_ns / readied_us).text,
			figure((double)sums->runnable_ns / readied_us).text,
			figure((double)(sums->to_out_ns - sums->to_complete_ns) / batches_us).text);
	writer_printf(writer, "\n");
}

void report_print_classic(const struct report *report, struct writer *writer, bool delays)
{
	bool has_span = report->first_submit_ns < report->last_out_ns;
	double percent_per_ns = 100 /
				(double)(has_span ? report->last_out_ns - report->first_submit_ns :
						    report->duration_ns);

	for (const struct device_usage *gpu = report->devices;
	     gpu < report->devices + report->device_count; gpu++) {
		/* A request that the capture cuts may be busy outside trace.pl's span. */
		double busy = gpu->busy_basis == BASIS_UNKNOWN ?
				      NAN :
				      MIN(100, percent_per_ns * (double)gpu->busy.total_ns);

		writer_printf(writer, "GPU: %s%% idle, %s%% busy\n", figure(100 - busy).text,
			      figure(busy).text);
		for (size_t i = 0; i < report->engine_count; i++)
			if (report->engines[i]->engine->device == gpu->device)
				print_engine(writer, report->engines[i], percent_per_ns, delays);
	}
}
