// SPDX-License-Identifier: MIT
#include "analysis/trace_pl.h"

#include <math.h>
#include <stdio.h>

/* Without "in" and "out", the inferred start and the completion stand in for them. */
void trace_pl_add_request(struct trace_pl *trace_pl, const struct request *request)
{
	struct classic_sums *sums = &trace_pl->sums[request->engine->index];
	bool measured = request->engine->basis == BASIS_MEASURED;
	uint64_t in = measured && request->first_handover_ns != NO_TIME ?
			      request->first_handover_ns :
			      request->start_ns;
	uint64_t out = request->left_ns != NO_TIME ? request->left_ns : request->complete_ns;

	trace_pl->first_submit_ns = MIN(trace_pl->first_submit_ns, request->submit_ns);
	if (request->start_ns == NO_TIME || !(in <= out && out != NO_TIME))
		return;

	trace_pl->last_out_ns = MAX(trace_pl->last_out_ns, out);
	sums->batches++;
	sums->to_complete_ns += MAX(MIN(request->complete_ns, out), in) - in;
	sums->to_out_ns += out - in;
	sums->busy_ns += !measured ? request->run_ns : request->has_own_out ? out - in : 0;
	if (request->submit_ns <= request->ready_ns && request->ready_ns <= in) {
		sums->readied++;
		sums->queued_ns += request->ready_ns - request->submit_ns;
		sums->runnable_ns += in - request->ready_ns;
	}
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

static void describe_ring(struct figure *ring, const struct engine_usage *engine,
			  const struct classic_sums *sums, double percent_per_ns)
{
	enum basis basis = engine->usage.busy_basis;
	double share = basis ? percent_per_ns : NAN, delay_share = sums->readied ? share : NAN;
	double batches_us = (double)sums->batches * NS_PER_US,
	       readied_us = (double)sums->readied * NS_PER_US;
	const struct {
		const char *key;
		double value;
	} reals[] = {
		{ "to_complete", (double)sums->to_complete_ns / batches_us },
		{ "to_out", (double)sums->to_out_ns / batches_us },
		{ "idle", 100 - MIN(100, share * (double)engine->usage.busy.total_ns) },
		{ "busy", share * (double)sums->busy_ns },
		{ "runnable", delay_share * (double)sums->runnable_ns },
		{ "queued", delay_share * (double)sums->queued_ns },
		{ "wait", percent_per_ns * (double)engine->usage.waits.sum },
		{ "submit", (double)sums->queued_ns / readied_us },
		{ "execute", (double)sums->runnable_ns / readied_us },
		{ "save", (double)(sums->to_out_ns - sums->to_complete_ns) / batches_us },
	};

	figure_text(ring, "name", ring_name(engine->engine).text);
	figure_number(ring, "batches", basis ? sums->batches : engine->usage.requests,
		      BASIS_MEASURED);
	for (size_t i = 0; i < ARRAY_SIZE(reals); i++)
		figure_real(ring, reals[i].key, reals[i].value, basis ?: BASIS_MEASURED);
}

void trace_pl_describe(const struct trace_pl *trace_pl, const struct usages *usages,
		       const struct scope *scope, struct figure *report)
{
	bool has_span = trace_pl->first_submit_ns < trace_pl->last_out_ns;
	double percent_per_ns =
		100 / (double)(has_span ? trace_pl->last_out_ns - trace_pl->first_submit_ns :
					  scope->duration_ns);
	struct figure *list = figure_list(report, "_trace_pl");

	for (const struct device_usage *gpu = usages->devices;
	     gpu < usages->devices + usages->device_count; gpu++) {
		/* A request that the capture cuts may be busy outside trace.pl's span. */
		double busy = MIN(100, percent_per_ns * (double)gpu->busy.total_ns);
		struct figure *row = figure_group(list, NULL), *rings = figure_list(row, "rings");

		figure_real(row, "idle", 100 - busy, gpu->busy_basis);
		figure_real(row, "busy", busy, gpu->busy_basis);
		for (size_t i = 0; i < usages->engine_count; i++)
			if (usages->engines[i]->engine->device == gpu->device)
				describe_ring(figure_group(rings, NULL), usages->engines[i],
					      &trace_pl->sums[usages->engines[i]->engine->index],
					      percent_per_ns);
	}
}
