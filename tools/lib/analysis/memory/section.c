// SPDX-License-Identifier: MIT
#include "analysis/memory/section.h"

#include "analysis/ranking.h"
#include "base/text.h"

#define LARGEST_LISTED 100

const struct column memory_columns[] = {
	{ "_label", "", -27, "", NULL },
	{ "start_bytes", "at start", 9, "at the start", NULL },
	{ "peak_bytes", "peak", 10, "peak", NULL },
	{ "end_bytes", "at end", 10, "at the end", NULL },
	{ "shared_bytes", "shared", 9, "of that, shared", NULL },
	{ "growth_bytes", "growth", 9, "growth", NULL },
	{ 0 },
};

const struct column held_buffer_columns[] = {
	{ "_holders", .page_heading = "held by" },
	{ "size_bytes", .page_heading = "size" },
	{ "creator._label", .page_heading = "made by" },
	{ "age_ns", .page_heading = "age" },
	{ "idle_ns", .page_heading = "since the GPU used it" },
	{ "time_ns", .page_heading = "first seen", .link_length = "age_ns" },
	{ 0 },
};

struct bases {
	enum basis of_levels;
	enum basis of_inventory; /* for what only an inventory shows */
};

static void describe_level(struct figure *row, const struct level *level, struct bases bases)
{
	figure_number(row, "start_bytes", level->start_bytes, bases.of_inventory);
	figure_number(row, "peak_bytes", level->peak_bytes, bases.of_levels);
	figure_number(row, "end_bytes", level->bytes, bases.of_levels);
	figure_number(row, "shared_bytes", level->shared_bytes, bases.of_inventory);
	figure_number(row, "growth_bytes", level->growth_bytes, bases.of_levels);
	figure_text(row, "basis", basis_name(bases.of_levels));
}

static int by_peak(const struct account *a, const struct account *b)
{
	return COMPARE(b->level.peak_bytes, a->level.peak_bytes) ?:
		       COMPARE(a->process->pid, b->process->pid);
}

static int by_groups_peak(const struct group_account *a, const struct group_account *b)
{
	return COMPARE(b->level.peak_bytes, a->level.peak_bytes);
}

static void describe_holders(struct ledger *ledger, struct bases bases, struct figure *list)
{
	enum grouping by = ledger->scope->filter->by;
	struct figure *row;

	HASH_SORT(ledger->groups, by_groups_peak);
	for (const struct group_account *group = ledger->groups;
	     grouping_merges(by) && group && group->level.peak_bytes; group = group->hh.next) {
		row = figure_group(list, NULL);
		figure_process_group(row, group->process, by, group->members);
		describe_level(row, &group->level, bases);
	}

	HASH_SORT(ledger->accounts, by_peak);
	for (const struct account *account = ledger->accounts;
	     !grouping_merges(by) && account && account->level.peak_bytes;
	     account = account->hh.next) {
		row = figure_group(list, NULL);
		figure_process(row, account->process);
		describe_level(row, &account->level, bases);
	}
}

static void describe_buffer(struct figure *row, const struct held_buffer *buffer, uint64_t end_ns)
{
	struct figure *holders;
	char text[256] = "";

	figure_number(row, "obj", buffer->key, BASIS_MEASURED);
	figure_number(row, "size_bytes", buffer->size, BASIS_MEASURED);
	figure_number(row, "time_ns", buffer->seen_ns, BASIS_MEASURED);
	figure_number(row, "age_ns", end_ns - MIN(buffer->created_ns, end_ns),
		      measured_if(buffer->created_ns));
	figure_number(row, "idle_ns", end_ns - MIN(buffer->used_ns, end_ns),
		      buffer->used_ns ? BASIS_INFERRED : BASIS_UNKNOWN);
	figure_process(figure_group(row, "creator"), buffer->creator);
	holders = figure_list(row, "holders");
	for (const struct hold *hold = buffer->holds; hold; hold = hold->next_of_buffer) {
		figure_process(figure_group(holders, NULL), hold->account->process);
		TEXT_APPEND(text, "%s%s", *text ? ", " : "",
			    process_label(hold->account->process).text);
	}
	figure_text(row, "_holders", *text ? text : "no owner");
}

static uint64_t size_of(const struct held_buffer *const *buffer)
{
	return (*buffer)->size;
}

static void describe_buffers(const struct ledger *ledger, struct bases bases, struct figure *group)
{
	const struct held_buffer *largest[LARGEST_LISTED];
	uint64_t unowned_bytes = 0;
	struct figure *list;
	size_t count = 0;

	for (const struct held_buffer *buffer = ledger->buffers; buffer; buffer = buffer->hh.next) {
		if (!buffer->is_counted)
			continue;
		unowned_bytes += buffer->holder_count ? 0 : buffer->size;
		ranking_offer(largest, count, &buffer, size_of);
	}
	figure_number(group, "no_owner_bytes", unowned_bytes, bases.of_inventory);
	list = figure_list(group, "buffers");
	for (size_t i = 0; bases.of_levels && i < count; i++)
		describe_buffer(figure_group(list, NULL), largest[i], ledger->now_ns);
}

/* Inventories put right whatever events were missed, a moment later. With none, a missed end would pass for a leak. */
static struct bases bases_of(const struct ledger *ledger, bool may_miss_ends)
{
	if (ledger->incomplete_inventories)
		return (struct bases){ BASIS_INFERRED, BASIS_INFERRED };
	if (ledger->inventories)
		return (struct bases){ may_miss_ends || ledger->unfollowed ? BASIS_INFERRED :
									     BASIS_MEASURED,
				       BASIS_MEASURED };
	return (struct bases){ may_miss_ends || !scope_has(ledger->scope, LIFE_EVENTS) ?
				       BASIS_UNKNOWN :
				       BASIS_INFERRED,
			       BASIS_UNKNOWN };
}

void memory_describe(struct ledger *ledger, struct pressure *pressure, bool may_miss_ends,
		     struct figure *report)
{
	struct figure *group = figure_group(report, "memory"), *list;
	struct bases bases = bases_of(ledger, may_miss_ends);

	figure_text(group, "_label", "All, each buffer once");
	describe_level(group, &ledger->total, bases);
	list = figure_list(group, "processes");
	if (bases.of_levels)
		describe_holders(ledger, bases, list);

	list = figure_list(group, "leaks");
	list->basis = measured_if(bases.of_levels);
	if (bases.of_levels)
		leaks_describe(ledger, bases.of_levels, list);

	list = figure_list(group, "pressure");
	list->basis = measured_if(ledger->scope->captured & (EVENT_BIT(EVICT) | EVENT_BIT(SHRINK)));
	pressure_describe(pressure, ledger->scope, list);
	describe_buffers(ledger, bases, group);
}
