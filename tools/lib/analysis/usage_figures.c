// SPDX-License-Identifier: MIT
/* The figures of the section on who used the GPU. */
#include "analysis/usage.h"
#include "device/sysfs.h"

const struct column usage_columns[] = {
	{ "_label", "", -27, "", NULL },
	{ "busy_percent", "busy", 7, "busy", NULL },
	{ "requests", "requests", 8, "requests", NULL },
	{ "queue.p50_ns", .page_heading = "queue p50" },
	{ "run.p50_ns", .page_heading = "run p50" },
	{ "latency.p50_ns", "lat. p50", 9, "latency p50", NULL },
	{ "latency.p99_ns", "lat. p99", 9, "latency p99", NULL },
	{ "waits.count", "waits", 6, "waits", NULL },
	{ "waits.total_ns", "waited", 8, "waited", NULL },
	{ 0 },
};

const struct column percentile_columns[] = {
	{ "p50_ns", "p50", .width = 10 },
	{ "p95_ns", "p95", .width = 10 },
	{ "p99_ns", "p99", .width = 10 },
	{ "max_ns", "max", .width = 10 },
	{ 0 },
};

static void describe_busy(struct figure *row, const struct scope *scope, uint64_t busy_ns,
			  enum basis basis)
{
	figure_real(row, "busy_percent", 100.0 * (double)busy_ns / (double)scope->execution_ns,
		    basis);
	figure_number(row, "busy_ns", busy_ns, basis);
	figure_text(row, "busy_basis", basis_name(basis));
}

static void describe_usage(struct figure *row, const struct scope *scope, struct usage *usage)
{
	bool has_outs = usage->busy_basis == BASIS_MEASURED &&
			!scope_has(scope, EVENT_BIT(RUNTIME));
	bool sees_preemption = has_outs ||
			       (usage->busy_basis && scope_has(scope, EVENT_BIT(PREEMPT)) &&
				!scope->firmware_schedules);

	usage->figures = row;
	figure_number(row, "requests", usage->requests,
		      measured_if(scope_has(scope, EVENT_BIT(SUBMIT))));
	figure_number(row, "driver_jobs", usage->driver_jobs,
		      measured_if(scope_has(scope, EVENT_BIT(SUBMIT))));
	describe_busy(row, scope, usage->busy.total_ns, usage->busy_basis);
	figure_number(row, "uncounted_ns", usage->uncounted_ns,
		      measured_if(usage->busy_basis && !has_outs));
	figure_number(row, "preemptions", usage->preemptions, measured_if(sees_preemption));
	figure_number(row, "resets", usage->resets,
		      measured_if(usage->resets || scope_has(scope, EVENT_BIT(RESET))));
	figure_distribution(row, "queue", &usage->queue, usage->queue.count);
	figure_distribution(row, "run", &usage->run, usage->run.count);
	figure_distribution(row, "latency", &usage->latency, usage->latency.count);
	figure_distribution(row, "unfinished", &usage->unfinished,
			    scope->captured & (EVENT_BIT(COMPLETE) | EVENT_BIT(OUT)));
	figure_distribution(row, "waits", &usage->waits,
			    scope_counts_waits(scope, usage->waits.count));
}

static void describe_contexts(struct figure *list, const struct scope *scope,
			      const struct process_usage *process)
{
	for (size_t i = 0; i < process->context_count; i++) {
		const struct context_share *context = &process->contexts[i];
		struct figure *row = figure_group(list, NULL);

		figure_number(row, "ctx", context->ctx, measured_if(i < CONTEXTS_LISTED));
		figure_text(row, "class",
			    i < CONTEXTS_LISTED ? engine_class_name(context->share.engine->id) :
						  NULL);
		describe_busy(row, scope, context->share.busy_ns,
			      usage_share_basis(&context->share, scope));
	}
}

const char *usage_thread_name(const struct process_usage *usage, const struct scope *scope)
{
	const struct relative *thread = hash_find(scope->lineage->relatives, usage->tid);

	return thread && *thread->name ? thread->name : usage->process->name;
}

static void describe_identity(struct figure *row, const struct scope *scope,
			      const struct process_usage *usage)
{
	const struct cgroup *cgroup = usage->has_mixed_cgroups ? NULL :
								 process_cgroup(usage->process);
	const struct process *process = usage->process;
	bool is_thread = scope->filter->by == GROUP_BY_THREAD && process;
	uint32_t tid = is_thread ? usage->tid ?: process->pid : 0;

	if (is_thread)
		figure_text(row, "_label",
			    path_of("%s (tid %u)", usage_thread_name(usage, scope), tid).text);
	if (usage->members)
		figure_process_group(row, process, scope->filter->by, usage->members);
	else
		figure_process(row, process);
	if (scope->filter->by == GROUP_BY_THREAD) {
		figure_number(row, "tid", tid, measured_if(tid));
		figure_text(row, "thread_name",
			    process && *usage_thread_name(usage, scope) ?
				    usage_thread_name(usage, scope) :
				    NULL);
	}
	figure_text(row, "cgroup", cgroup && *cgroup->label.path ? cgroup->label.path : NULL);
	figure_text(row, "cgroup_name", cgroup ? cgroup->label.name : NULL);
}

static void describe_process(struct figure *row, const struct scope *scope,
			     struct process_usage *process)
{
	bool was_unseen = !process->usage.busy_basis && process->usage.blind_requests;
	struct figure *shares;

	describe_identity(row, scope, process);
	describe_usage(row, scope, &process->usage);
	shares = figure_list(row, "engines");
	for (size_t i = 0; i < process->share_count; i++) {
		const struct engine_share *share = &process->shares[i];

		row = figure_group(shares, NULL);
		figure_engine(row, "name", share->engine);
		describe_busy(row, scope, share->busy_ns,
			      was_unseen && !share->busy_ns ? BASIS_UNKNOWN :
							      usage_share_basis(share, scope));
	}
	describe_contexts(figure_list(process->usage.figures, "contexts"), scope, process);
}

void usages_describe(struct usages *usages, const struct scope *scope, struct figure *report)
{
	struct figure *row = figure_group(report, "gpu"), *list = figure_list(report, "devices");

	figure_text(row, "_label", usages->device_count > 1 ? "All GPUs" : "GPU");
	describe_usage(row, scope, &usages->total);
	for (const struct device_usage *gpu = usages->devices;
	     gpu < usages->devices + usages->device_count; gpu++) {
		row = figure_group(list, NULL);
		figure_number(row, "device", gpu->device,
			      measured_if(gpu->device != DEVICE_UNKNOWN));
		describe_busy(row, scope, gpu->busy.total_ns, gpu->busy_basis);
	}

	list = figure_list(report, "engines");
	for (size_t i = 0; i < usages->engine_count; i++) {
		const struct engine *engine = usages->engines[i]->engine;

		row = figure_group(list, NULL);
		figure_engine(row, "name", engine);
		figure_text(row, "_label", phrase_engine(engine, usages->device_count > 1).text);
		describe_usage(row, scope, &usages->engines[i]->usage);
	}

	figure_text(report, "by", grouping_names[scope->filter->by]);
	list = figure_list(report, "processes");
	for (size_t i = 0; i < usages->process_count; i++)
		describe_process(figure_group(list, NULL), scope, usages->processes[i]);
}
