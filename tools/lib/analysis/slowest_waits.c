// SPDX-License-Identifier: MIT
#include "analysis/slowest_waits.h"

#include "analysis/ranking.h"
#include "analysis/wait_explanation.h"

const struct column wait_columns[] = {
	{ "explanation", .page_heading = "" },
	{ "time_ns", .page_heading = "", .link_length = "duration_ns" },
	{ 0 },
};

const struct column wait_kind_columns[] = {
	{ "via", "", -27, "", NULL },
	{ "count", "waits", 8, "waits", NULL },
	{ "total_ns", "in all", 10, "in all", NULL },
	{ 0 },
};

/* The events without which a kind of wait cannot be seen. */
static const uint64_t kind_events[] = {
	[I915_TRACE_VIA_GEM] = WAIT_EVENTS,
	[I915_TRACE_VIA_SYNCOBJ] = EVENT_BIT(FENCE_WAIT),
	[I915_TRACE_VIA_SYNC_FILE] = EVENT_BIT(FENCE_WAIT),
	[I915_TRACE_VIA_DMA_BUF] = EVENT_BIT(FENCE_WAIT),
	[I915_TRACE_VIA_KERNEL] = WAIT_EVENTS | EVENT_BIT(FENCE_WAIT),
};

static uint64_t length_of(const struct wait *wait)
{
	return wait->end_ns - wait->begin_ns;
}

void slowest_waits_add(struct slowest_waits *waits, const struct wait *wait)
{
	struct wait *last = &waits->slowest[SLOWEST_WAITS - 1], copy = *wait;

	waits->unfinished += wait->unfinished;
	if (!wait->unfinished && !wait->began_earlier) {
		waits->kinds[wait->via].count++;
		waits->kinds[wait->via].total_ns += length_of(wait);
	}
	if (waits->count == SLOWEST_WAITS && length_of(wait) <= length_of(last))
		return;
	if (waits->count == SLOWEST_WAITS)
		free(last->chain);
	copy.chain = xalloc(wait->chain_length * sizeof(*wait->chain) + 1);
	if (wait->chain_length)
		memcpy(copy.chain, wait->chain, wait->chain_length * sizeof(*wait->chain));
	ranking_offer(waits->slowest, waits->count, &copy, length_of);
}

void slowest_waits_free(struct slowest_waits *waits)
{
	for (size_t i = 0; i < waits->count; i++)
		free(waits->slowest[i].chain);
}

static void describe_part(struct figure *row, const char *key, uint64_t time_ns, enum basis basis)
{
	figure_number(row, key, time_ns, time_ns == NO_TIME ? BASIS_UNKNOWN : basis);
}

static void describe_link(struct figure *row, const struct link *link)
{
	enum basis basis = link->engine ? link->engine->basis : BASIS_UNKNOWN;

	figure_process(row, link->process);
	figure_engine(row, "engine", link->engine ?: &(struct engine){ .device = DEVICE_UNKNOWN });
	figure_number(row, "ctx", link->ctx, measured_if(link->ctx));
	figure_number(row, "seqno", link->seqno, BASIS_MEASURED);
	figure_number(row, "time_ns", link->time_ns, BASIS_MEASURED);
	describe_part(row, "running_ns", link->running_ns, basis);
	describe_part(row, "others_ns", link->others_ns, basis);
	figure_number(row, "unsubmitted_ns", link->unsubmitted_ns, BASIS_MEASURED);
	figure_flag(row, "foreign", !link->engine);
	figure_flag(row, "signalled", !link->is_open);
	figure_flag(row, "lower_priority", link->has_lower_priority);
}

static void describe_name(struct figure *row, unsigned int field, uint64_t value)
{
	figure_text(row, field_types[field].key, value ? i915_trace_name_of(field, value) : NULL);
}

static void describe_wait(struct figure *row, const struct wait *wait)
{
	struct figure *others, *chain;

	figure_process(row, wait->process);
	figure_number(row, "tid", wait->tid, measured_if(wait->tid));
	figure_engine(row, "engine", wait->engine);
	figure_number(row, "ctx", wait->ctx, measured_if(wait->ctx));
	figure_number(row, "seqno", wait->seqno, BASIS_MEASURED);
	figure_number(row, "time_ns", wait->begin_ns, BASIS_MEASURED);
	figure_number(row, "duration_ns", length_of(wait), BASIS_MEASURED);
	figure_flag(row, "unfinished", wait->unfinished);
	figure_flag(row, "began_earlier", wait->began_earlier);
	figure_text(row, "basis", basis_name(wait->basis));
	describe_part(row, "running_ns", wait->running_ns, wait->basis);
	describe_part(row, "own_earlier_ns", wait->own_earlier_ns, wait->basis);
	describe_part(row, "others_ns", wait->others_ns, wait->basis);
	describe_part(row, "dependencies_ns", wait->dependencies_ns, BASIS_MEASURED);
	describe_part(row, "waking_ns", wait->waking_ns, BASIS_MEASURED);

	others = figure_list(row, "others");
	for (size_t i = 0; i < WAIT_RIVALS && wait->rivals[i].time_ns; i++) {
		struct figure *other = figure_group(others, NULL);

		figure_process(other, wait->rivals[i].process);
		figure_number(other, "time_ns", wait->rivals[i].time_ns, wait->basis);
	}
	describe_name(row, FIELD(VIA), wait->via);
	describe_name(row, FIELD(CALL), wait->call);
	describe_name(row, FIELD(OUTCOME), wait->outcome);
	figure_text(row, "cause", wait_cause(wait));
	chain = figure_list(row, "chain");
	for (size_t i = 0; i < wait->chain_length; i++)
		describe_link(figure_group(chain, NULL), &wait->chain[i]);
	figure_text(row, "explanation", wait_explanation(wait).text);
}

static void describe_kinds(const struct slowest_waits *waits, const struct scope *scope,
			   struct figure *list)
{
	for (size_t via = 0; via < ARRAY_SIZE(kind_events); via++) {
		const struct wait_kind *kind = &waits->kinds[via];
		enum basis basis = measured_if(kind->count || scope_has(scope, kind_events[via]));
		struct figure *row;

		if (!kind_events[via] && !kind->count)
			continue;
		row = figure_group(list, NULL);
		describe_name(row, FIELD(VIA), via);
		figure_number(row, "count", kind->count, basis);
		figure_number(row, "total_ns", kind->total_ns, basis);
	}
}

void slowest_waits_describe(const struct slowest_waits *waits, const struct histogram *all,
			    const struct scope *scope, struct figure *report)
{
	bool is_counted = scope_counts_waits(scope, all->count + waits->count);
	struct figure *group = figure_group(report, "waits"), *slowest;

	figure_number(group, "count", all->count, measured_if(is_counted));
	figure_number(group, "total_ns", all->sum, measured_if(is_counted));
	figure_number(group, "unfinished", waits->unfinished, measured_if(is_counted));
	figure_percentiles(group, all);
	describe_kinds(waits, scope, figure_list(group, "kinds"));
	slowest = figure_list(group, "slowest");
	for (size_t i = 0; i < waits->count; i++)
		describe_wait(figure_group(slowest, NULL), &waits->slowest[i]);
}
