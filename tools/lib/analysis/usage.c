// SPDX-License-Identifier: MIT
#include "analysis/usage.h"

#define UNCOUNTED_PARTS_OF_DURATION 100
#define UNCOUNTED_PARTS_OF_BUSY	    10

struct engine_usage *usages_engine(struct usages *usages, const struct engine *engine)
{
	struct engine_usage **usage = &usages->engines[engine->index];

	if (!*usage) {
		*usage = xalloc(sizeof(**usage));
		(*usage)->engine = engine;
	}
	return *usage;
}

struct process_usage *usages_process(struct usages *usages, const struct process *process)
{
	size_t index = process ? process->index + 1 : 0;

	usages->processes = xextend(usages->processes, &usages->process_count, index,
				    sizeof(void *));
	if (!usages->processes[index]) {
		usages->processes[index] = xalloc(sizeof(**usages->processes));
		usages->processes[index]->process = process;
	}
	return usages->processes[index];
}

struct keyed_usage {
	uint64_t key;
	struct process_usage *usage;
	UT_hash_handle hh;
};

/* Threads past the limit go with the first of their process. */
static struct process_usage *of_thread(struct usages *usages, const struct process *process,
				       uint32_t tid)
{
	struct keyed_usage *thread;
	uint64_t key;

	if (!usages->by_thread || !process || !tid || tid == process->pid)
		return usages_process(usages, process);
	key = (uint64_t)process->index << 32 | tid;
	thread = hash_find(usages->threads, key);
	if (thread)
		return thread->usage;
	if (HASH_COUNT(usages->threads) == PROCESSES_MAX)
		return usages_process(usages, process);

	thread = xalloc(sizeof(*thread));
	*thread = (struct keyed_usage){ key, .usage = xalloc(sizeof(*thread->usage)) };
	*thread->usage = (struct process_usage){ process, .tid = tid };
	hash_add(usages->threads, thread);
	return thread->usage;
}

struct device_usage *usages_device(struct usages *usages, uint32_t device)
{
	struct device_usage *usage = usages->devices;

	while (usage < usages->devices + usages->device_count && usage->device != device)
		usage++;
	usages->device_count += usage == usages->devices + usages->device_count;
	usage->device = device;
	return usage;
}

static struct engine_share *of_share(struct process_usage *usage, const struct engine *engine)
{
	for (size_t i = 0; i < usage->share_count; i++)
		if (usage->shares[i].engine == engine)
			return &usage->shares[i];

	usage->shares = xgrow(usage->shares, usage->share_count + 1, sizeof(*usage->shares));
	usage->shares[usage->share_count] = (struct engine_share){ .engine = engine };
	return &usage->shares[usage->share_count++];
}

/* The newest is the likeliest. */
static struct engine_share *of_context(struct process_usage *usage, const struct engine *engine,
				       uint32_t ctx)
{
	size_t after = usage->context_count;

	while (after && usage->contexts[after - 1].ctx != ctx)
		after--;
	if (!after && usage->context_count <= CONTEXTS_LISTED) {
		after = ++usage->context_count;
		usage->contexts = xgrow(usage->contexts, after, sizeof(*usage->contexts));
		usage->contexts[after - 1] =
			(struct context_share){ .ctx = after > CONTEXTS_LISTED ? 0 : ctx };
	}
	after = after ?: usage->context_count;
	usage->contexts[after - 1].share.engine = engine;
	return &usage->contexts[after - 1].share;
}

void usages_add_uncounted(struct usages *usages, const struct engine *engine,
			  const struct request *request, uint64_t length_ns)
{
	struct process_usage *usage = of_thread(usages, request->process, request->tid);

	usages_engine(usages, engine)->usage.uncounted_ns += length_ns;
	of_share(usage, engine)->uncounted_ns += length_ns;
	of_context(usage, engine, request->ctx)->uncounted_ns += length_ns;
	usage->usage.uncounted_ns += length_ns;
	usages_device(usages, engine->device)->uncounted_ns += length_ns;
	usages->total.uncounted_ns += length_ns;
}

void usages_add_unplaced(struct usages *usages, const struct engine *engine,
			 const struct request *request, uint64_t length_ns)
{
	struct process_usage *usage = of_thread(usages, request->process, request->tid);

	usages_engine(usages, engine)->usage.busy.total_ns += length_ns;
	of_share(usage, engine)->busy_ns += length_ns;
	of_context(usage, engine, request->ctx)->busy_ns += length_ns;
	usage->usage.busy.total_ns += length_ns;
}

void usages_add_slice(struct usages *usages, const struct slice *slice)
{
	struct usage *engine = &usages_engine(usages, slice->engine)->usage;
	struct process_usage *process = of_thread(usages, slice->request->process,
						  slice->request->tid);
	uint64_t start = slice->start_ns, end = slice->end_ns;

	engine->busy_basis = MIN(engine->busy_basis ?: BASIS_MEASURED,
				 slice->engine->basis ?: BASIS_MEASURED);
	of_share(process, slice->engine)->busy_ns += end - start;
	of_context(process, slice->engine, slice->request->ctx)->busy_ns += end - start;
	/* Counted slices overlap only in a class of engines, whose busy time is that of all its engines. */
	if (slice->is_counted)
		engine->busy.total_ns += end - start;
	else
		busy_add(&engine->busy, start, end);
	busy_add(&process->usage.busy, start, end);
	busy_add(&usages_device(usages, slice->engine->device)->busy, start, end);
	busy_add(&usages->total.busy, start, end);
	process->usage.slack_ns += slice->slack_ns;
	/* On one engine, what a request leaves free is filled by its rivals. */
	if (slice->engine->is_unplaced) {
		usages_device(usages, slice->engine->device)->slack_ns += slice->slack_ns;
		usages->total.slack_ns += slice->slack_ns;
	}
	if (!slice->is_counted)
		usages_add_uncounted(usages, slice->engine, slice->request, end - start);
}

static void count_request(const struct scope *scope, struct usage *usage,
			  const struct request *request)
{
	usage->preemptions += request->preemptions;
	if (request->submit_ns == NO_TIME)
		return;

	usage->requests++;
	usage->driver_jobs += !!request->job;
	usage->blind_requests += scope->coverage.has_mask && !request->engine->basis;
	if (request->is_open)
		histogram_add(&usage->unfinished, scope->last_ns - request->submit_ns, true);
	if (request->start_basis != BASIS_UNKNOWN && request->start_ns >= request->submit_ns)
		histogram_add(&usage->queue, request->start_ns - request->submit_ns,
			      request->start_basis == BASIS_INFERRED);
	if (request->run_basis != BASIS_UNKNOWN)
		histogram_add(&usage->run, request->run_ns, request->run_basis == BASIS_INFERRED);
	if (request->complete_basis != BASIS_UNKNOWN && request->complete_ns >= request->submit_ns)
		histogram_add(&usage->latency, request->complete_ns - request->submit_ns,
			      request->complete_basis == BASIS_INFERRED);
}

void usages_add_request(struct usages *usages, const struct scope *scope,
			const struct request *request)
{
	struct process_usage *process = of_thread(usages, request->process, request->tid);

	of_share(process, request->engine);
	count_request(scope, &usages_engine(usages, request->engine)->usage, request);
	/* What the driver does for a process is not one of that process's own requests. */
	if (request->job)
		process->usage.driver_jobs++;
	else
		count_request(scope, &process->usage, request);
	count_request(scope, &usages->total, request);
}

void usages_add_wait(struct usages *usages, const struct wait *wait)
{
	uint64_t length_ns = wait->end_ns - wait->begin_ns;

	if (wait->unfinished || wait->began_earlier)
		return;
	histogram_add(&usages_engine(usages, wait->engine)->usage.waits, length_ns, false);
	histogram_add(&of_thread(usages, wait->process, wait->tid)->usage.waits, length_ns, false);
	histogram_add(&usages->total.waits, length_ns, false);
}

void usages_add_reset(struct usages *usages, const struct request *request)
{
	if (!request->guilty) {
		usages->innocent_resets++;
		return;
	}
	usages_engine(usages, request->engine)->usage.resets++;
	of_thread(usages, request->process, request->tid)->usage.resets++;
	usages->total.resets++;
}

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
	free(process->contexts);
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
		       COMPARE(a->process ? a->process->pid : 0, b->process ? b->process->pid : 0) ?:
		       COMPARE(a->tid, b->tid);
}

/* Counters make an inferred busy time a measured one, if they leave next to nothing of it in doubt. */
static enum basis by_counters(enum basis basis, bool is_counted, const struct scope *scope,
			      uint64_t busy_ns, uint64_t uncounted_ns)
{
	bool is_vouched_for = uncounted_ns <= scope->execution_ns / UNCOUNTED_PARTS_OF_DURATION &&
			      uncounted_ns <= busy_ns / UNCOUNTED_PARTS_OF_BUSY;

	return basis == BASIS_INFERRED && is_counted && is_vouched_for ? BASIS_MEASURED : basis;
}

/* Engines that are each measured do not make their union so, if a class's requests could lie elsewhere. */
static enum basis by_slack(enum basis basis, const struct scope *scope, uint64_t busy_ns,
			   uint64_t slack_ns)
{
	return MIN(basis, by_counters(BASIS_INFERRED, true, scope, busy_ns, slack_ns));
}

static bool is_counted(const struct usages *usages, const struct device_usage *device)
{
	for (size_t i = 0; i < usages->engine_count; i++)
		if (usages->engines[i]->engine->is_counted &&
		    (!device || usages->engines[i]->engine->device == device->device))
			return !usages->total.is_from_counters;
	return false;
}

/* Of a device or of all. A sum is as weak as its weakest part, but an engine with no work is no part. */
static enum basis basis_of_sum(const struct usages *usages, const struct device_usage *device)
{
	/* Counters do not say how much the engines overlapped. */
	enum basis weakest = usages->total.is_from_counters ? BASIS_INFERRED : BASIS_MEASURED;
	enum basis of_idle = usages->total.is_from_counters ? BASIS_INFERRED : BASIS_UNKNOWN;
	bool has_work = false;

	for (size_t i = 0; i < usages->engine_count; i++) {
		const struct usage *usage = &usages->engines[i]->usage;

		if (device && usages->engines[i]->engine->device != device->device)
			continue;
		of_idle = MAX(of_idle, usage->busy_basis);
		if (usage->requests || usage->busy.total_ns) {
			weakest = MIN(weakest, usage->busy_basis);
			has_work = true;
		}
	}
	return has_work ? weakest : of_idle ?: usages->basis_elsewhere;
}

/* A union prorates slices that come late, which must not take it below one of its engines. */
static void raise_sums(struct usages *usages, const struct engine_usage *engine)
{
	struct busy *device = &usages_device(usages, engine->engine->device)->busy;

	if (!engine->engine->is_counted || engine->engine->is_unplaced)
		return;
	device->total_ns = MAX(device->total_ns, engine->usage.busy.total_ns);
	usages->total.busy.total_ns = MAX(usages->total.busy.total_ns, device->total_ns);
}

static void arrange_engines(struct usages *usages, const struct scope *scope)
{
	for (size_t i = 0; i < ENGINES_MAX; i++) {
		struct engine_usage *engine = usages->engines[i];

		usages->engines[i] = NULL;
		if (engine && !is_used(&engine->usage))
			free_engine(engine);
		else if (engine)
			usages->engines[usages->engine_count++] = engine;
	}
	qsort(usages->engines, usages->engine_count, sizeof(void *), by_place);

	for (size_t i = 0; i < usages->engine_count; i++) {
		struct usage *usage = &usages->engines[i]->usage;

		usage->busy_basis = usage->is_from_counters ?
					    BASIS_MEASURED :
					    MIN(usage->busy_basis ?: BASIS_MEASURED,
						usages->engines[i]->engine->basis);
		usage->busy_basis = by_counters(usage->busy_basis,
						usages->engines[i]->engine->is_counted, scope,
						usage->busy.total_ns, usage->uncounted_ns);
		raise_sums(usages, usages->engines[i]);
	}
	for (struct device_usage *gpu = usages->devices;
	     gpu < usages->devices + usages->device_count; gpu++)
		gpu->busy_basis = by_counters(by_slack(basis_of_sum(usages, gpu), scope,
						       gpu->busy.total_ns, gpu->slack_ns),
					      is_counted(usages, gpu), scope, gpu->busy.total_ns,
					      gpu->uncounted_ns + gpu->slack_ns);
	usages->total.busy_basis =
		by_counters(by_slack(basis_of_sum(usages, NULL), scope, usages->total.busy.total_ns,
				     usages->total.slack_ns),
			    is_counted(usages, NULL), scope, usages->total.busy.total_ns,
			    usages->total.uncounted_ns + usages->total.slack_ns);
	qsort(usages->devices, usages->device_count, sizeof(*usages->devices), by_device);
}

/* A process's time on one engine, or in one context, cannot overlap itself. */
static uint64_t could_overlap_ns(const struct process_usage *process)
{
	uint64_t sum_ns = 0, longest_ns = 0;

	for (size_t i = 0; i < process->share_count; i++) {
		sum_ns += process->shares[i].busy_ns;
		if (!process->shares[i].engine->is_unplaced)
			longest_ns = MAX(longest_ns, process->shares[i].busy_ns);
	}
	for (size_t i = 0; i < MIN(process->context_count, CONTEXTS_LISTED); i++)
		longest_ns = MAX(longest_ns, process->contexts[i].share.busy_ns);
	return sum_ns - longest_ns;
}

static void arrange_processes(struct usages *usages, const struct scope *scope)
{
	size_t kept = 0;

	usages->processes = xgrow(usages->processes,
				  usages->process_count + HASH_COUNT(usages->threads),
				  sizeof(void *));
	for (const struct keyed_usage *thread = usages->threads; thread; thread = thread->hh.next)
		usages->processes[usages->process_count++] = thread->usage;
	hash_free(usages->threads, free);

	for (size_t i = 0; i < usages->process_count; i++) {
		struct process_usage *process = usages->processes[i];

		if (process && !is_used(&process->usage))
			free_process(process);
		else if (process)
			usages->processes[kept++] = process;
	}
	usages->process_count = kept;

	for (size_t i = 0; i < kept; i++) {
		struct process_usage *process = usages->processes[i];
		enum basis basis = process->share_count ? BASIS_MEASURED : usages->total.busy_basis;
		bool has_counters = false;

		for (size_t j = 0; j < process->share_count; j++) {
			basis = MIN(basis, process->shares[j].engine->basis);
			has_counters |= process->shares[j].engine->is_counted;
		}
		basis = by_counters(basis, has_counters, scope, process->usage.busy.total_ns,
				    process->usage.uncounted_ns + MIN(process->usage.slack_ns,
								      could_overlap_ns(process)));
		if (is_blind(&process->usage))
			basis = BASIS_UNKNOWN;
		process->usage.busy_basis = process->usage.is_from_counters ? BASIS_MEASURED :
									      basis;
	}
	if (kept)
		qsort(usages->processes, kept, sizeof(void *), by_use);
}

void usages_finish(struct usages *usages, const struct scope *scope)
{
	arrange_engines(usages, scope);
	arrange_processes(usages, scope);
}

static void merge_usage(struct usage *sum, const struct usage *part)
{
	sum->driver_jobs += part->driver_jobs;
	sum->requests += part->requests;
	sum->blind_requests += part->blind_requests;
	sum->preemptions += part->preemptions;
	sum->resets += part->resets;
	sum->busy.total_ns += part->busy.total_ns;
	sum->busy_basis = MIN(sum->busy_basis, part->busy_basis);
	sum->uncounted_ns += part->uncounted_ns;
	sum->is_from_counters |= part->is_from_counters;
	histogram_merge(&sum->queue, &part->queue);
	histogram_merge(&sum->run, &part->run);
	histogram_merge(&sum->latency, &part->latency);
	histogram_merge(&sum->unfinished, &part->unfinished);
	histogram_merge(&sum->waits, &part->waits);
}

static void merge_process(struct process_usage *sum, struct process_usage *part)
{
	sum->members++;
	sum->has_mixed_cgroups |= process_group_key(sum->process, GROUP_BY_CGROUP) !=
				  process_group_key(part->process, GROUP_BY_CGROUP);
	merge_usage(&sum->usage, &part->usage);
	for (size_t i = 0; i < part->share_count; i++) {
		struct engine_share *share = of_share(sum, part->shares[i].engine);

		share->busy_ns += part->shares[i].busy_ns;
		share->uncounted_ns += part->shares[i].uncounted_ns;
	}
	free_process(part);
}

void usages_group(struct usages *usages, enum grouping by)
{
	struct keyed_usage *groups = NULL, *group;
	size_t kept = 0;

	for (size_t i = 0; i < usages->process_count; i++) {
		struct process_usage *usage = usages->processes[i];
		uint64_t key = usage->process ? process_group_key(usage->process, by) : 0;

		group = usage->process ? hash_find(groups, key) : NULL;
		if (group) {
			merge_process(group->usage, usage);
			continue;
		}
		usages->processes[kept++] = usage;
		if (!usage->process)
			continue;
		usage->members = 1;
		usage->context_count = 0;
		group = xalloc(sizeof(*group));
		*group = (struct keyed_usage){ key, .usage = usage };
		hash_add(groups, group);
	}
	hash_free(groups, free);
	usages->process_count = kept;
	if (kept)
		qsort(usages->processes, kept, sizeof(void *), by_use);
}

enum basis usage_share_basis(const struct engine_share *share, const struct scope *scope)
{
	return by_counters(share->engine->basis, share->engine->is_counted, scope, share->busy_ns,
			   share->uncounted_ns);
}

void usages_free(struct usages *usages)
{
	for (size_t i = 0; i < usages->engine_count; i++)
		free_engine(usages->engines[i]);
	for (size_t i = 0; i < usages->process_count; i++)
		free_process(usages->processes[i]);
	for (size_t i = 0; i < usages->device_count; i++)
		busy_free(&usages->devices[i].busy);
	free(usages->processes);
	free_usage(&usages->total);
}
