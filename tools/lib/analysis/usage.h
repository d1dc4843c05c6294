/* SPDX-License-Identifier: MIT */
/* The report's section on who used the GPU: in all, by device, by engine and by process. */
#ifndef ANALYSIS_USAGE_H
#define ANALYSIS_USAGE_H

#include "analysis/busy.h"
#include "analysis/figure.h"
#include "analysis/scope.h"

/* Of all GPUs, of an engine or of a process. */
struct usage {
	uint64_t driver_jobs;
	uint64_t requests; /* submitted within the capture */
	uint64_t blind_requests; /* those that ended while execution could not be seen */
	uint64_t preemptions;
	uint64_t resets; /* that one of its requests was guilty of */
	struct busy busy;
	enum basis busy_basis;
	uint64_t uncounted_ns; /* by which @busy may differ from the contexts' counters */
	uint64_t slack_ns; /* of @busy, whose place is so loose that overlaps with it are unknown */
	bool is_from_counters; /* as no request of it was captured */
	struct histogram queue;
	struct histogram run;
	struct histogram latency;
	struct histogram unfinished; /* the ages of those that never completed */
	struct histogram waits;
	struct figure *figures; /* once it has been described */
};

struct engine_usage {
	const struct engine *engine;
	struct usage usage;
};

struct engine_share {
	const struct engine *engine;
	uint64_t busy_ns;
	uint64_t uncounted_ns;
};

#define CONTEXTS_LISTED 64

/* Its engine is the last that it ran on. Those past the limit share a row, whose ctx is 0. */
struct context_share {
	struct engine_share share;
	uint32_t ctx;
};

struct process_usage {
	const struct process *process; /* NULL for the driver's own, and for unknown submitters */
	uint32_t tid; /* if rows are for threads, and this is not its process's first */
	uint64_t members; /* if rows are for names or cgroups; then @process is the first of them */
	bool has_mixed_cgroups;
	struct usage usage;
	struct engine_share *shares;
	size_t share_count;
	struct context_share *contexts;
	size_t context_count;
};

struct device_usage {
	uint32_t device;
	struct busy busy;
	enum basis busy_basis;
	uint64_t uncounted_ns;
	uint64_t slack_ns;
};

/* Until usages_finish(), engines and processes are by index. Then they are in the order to show them. */
struct usages {
	struct usage total;
	uint64_t innocent_resets; /* requests that a reset caught, and that did not cause it */
	struct device_usage devices[ENGINES_MAX];
	size_t device_count;
	struct engine_usage *engines[ENGINES_MAX];
	size_t engine_count;
	struct process_usage **processes;
	size_t process_count;
	enum basis basis_elsewhere; /* of execution outside the range, for a range that has none */
	bool by_thread; /* for the caller to set at the start */
	struct keyed_usage *threads; /* until usages_finish() puts them among @processes */
};

extern const struct column usage_columns[], percentile_columns[];

/* Each adds the entry if it is new. */
struct device_usage *usages_device(struct usages *usages, uint32_t device);
struct engine_usage *usages_engine(struct usages *usages, const struct engine *engine);
struct process_usage *usages_process(struct usages *usages, const struct process *process);

void usages_add_slice(struct usages *usages, const struct slice *slice);
void usages_add_uncounted(struct usages *usages, const struct engine *engine,
			  const struct request *request, uint64_t length_ns);
void usages_add_unplaced(struct usages *usages, const struct engine *engine,
			 const struct request *request, uint64_t length_ns);
void usages_add_request(struct usages *usages, const struct scope *scope,
			const struct request *request);
void usages_add_wait(struct usages *usages, const struct wait *wait);
void usages_add_reset(struct usages *usages, const struct request *request);

void usages_finish(struct usages *usages, const struct scope *scope);
/* After that, this makes one row of the processes that have one name or one cgroup. */
void usages_group(struct usages *usages, enum grouping by);
void usages_describe(struct usages *usages, const struct scope *scope, struct figure *report);
void usages_free(struct usages *usages);

enum basis usage_share_basis(const struct engine_share *share, const struct scope *scope);
/* Failing the thread's own name, its process's. The row must have a process. */
const char *usage_thread_name(const struct process_usage *usage, const struct scope *scope);

#endif
