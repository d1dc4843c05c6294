// SPDX-License-Identifier: MIT
#include "analysis/memory/holdings.h"

#include <stdio.h>

#include "base/text.h"

/* A buffer with more owners than this is shared, but its owners are not listed with each other. */
#define PARTNERS_MAX 64

const struct column holding_columns[] = {
	{ "_label", "", -29, NULL, NULL },
	{ "bytes", "held", 10, NULL, NULL },
	{ "shared_bytes", "shared", 9, NULL, NULL },
	{ "resident_bytes", "resident", 9, NULL, NULL },
	{ "purgeable_bytes", "purgeable", 9, NULL, NULL },
	{ "buffer_count", "buffers", 8, NULL, NULL },
	{ 0 },
};

const struct column region_columns[] = {
	{ "_label", "", -19, NULL, NULL },
	{ "bytes", "held", 10, NULL, NULL },
	{ "resident_bytes", "resident", 9, NULL, NULL },
	{ "purgeable_bytes", "purgeable", 9, NULL, NULL },
	{ "kernel_bytes", "kernel's count", 15, NULL, NULL },
	{ "rest_bytes", "the rest", 10, NULL, NULL },
	{ 0 },
};

/* The last two may be UNKNOWN_BYTES. */
struct sums {
	uint64_t buffers;
	uint64_t bytes;
	uint64_t shared_bytes;
	uint64_t resident_bytes;
	uint64_t purgeable_bytes;
};

struct partner {
	uint64_t key;
	const struct row *row;
	uint64_t bytes;
	UT_hash_handle hh;
};

struct row {
	uint64_t key;
	const struct owner *owner; /* the first */
	uint64_t members;
	bool has_mixed_cgroups;
	enum basis basis;
	const struct buffer *last_buffer;
	struct sums sums;
	struct sums regions[INVENTORY_REGIONS_MAX];
	struct partner *partners;
	UT_hash_handle hh;
};

struct holdings {
	const struct inventory *inventory;
	enum grouping by;
	struct row *rows;
	struct row total;
	struct row unowned;
};

static void add_bytes(uint64_t *sum, uint64_t bytes)
{
	*sum = *sum == UNKNOWN_BYTES || bytes == UNKNOWN_BYTES ? UNKNOWN_BYTES : *sum + bytes;
}

static void count(struct row *row, const struct buffer *buffer, bool is_shared)
{
	struct sums *both[] = { &row->sums, &row->regions[buffer->region] };

	for (size_t i = 0; i < ARRAY_SIZE(both); i++) {
		both[i]->buffers++;
		both[i]->bytes += buffer->size;
		both[i]->shared_bytes += is_shared ? buffer->size : buffer->shared_bytes;
		add_bytes(&both[i]->resident_bytes, buffer->resident_bytes);
		add_bytes(&both[i]->purgeable_bytes, buffer->purgeable_bytes);
	}
}

static struct row *row_of(struct holdings *holdings, const struct owner *owner)
{
	uint64_t key = holdings->by == GROUP_BY_NAME   ? hash_text(owner->name) :
		       holdings->by == GROUP_BY_CGROUP ? hash_text(owner->cgroup.path) :
							 owner->key;
	struct row *row = hash_find(holdings->rows, key);

	if (!row) {
		row = xalloc(sizeof(*row));
		*row = (struct row){ key, owner,
				     .basis = holdings->inventory->skipped_lists ? BASIS_INFERRED :
										   BASIS_MEASURED };
		hash_add(holdings->rows, row);
	}
	return row;
}

/* Without the module, two members that each have shared buffers may have the same ones. */
static void add_owner(struct holdings *holdings, const struct owner *owner)
{
	struct row *row = row_of(holdings, owner);

	row->members++;
	row->has_mixed_cgroups |= strcmp(owner->cgroup.path, row->owner->cgroup.path) != 0;
	if (owner->has_unknown_handles)
		row->basis = holdings->total.basis = BASIS_UNKNOWN;
	else if (owner->is_doubtful || (owner->has_shared_handles && row->members > 1))
		row->basis = MIN(row->basis, BASIS_INFERRED);
}

static void add_partner(struct row *row, const struct row *other, uint64_t bytes)
{
	struct partner *partner = hash_find(row->partners, other->key);

	if (!partner) {
		partner = xalloc(sizeof(*partner));
		*partner = (struct partner){ other->key, .row = other };
		hash_add(row->partners, partner);
	}
	partner->bytes += bytes;
}

/* @rows is scratch space, with room for each owner. */
static void add_buffer(struct holdings *holdings, const struct buffer *buffer, struct row **rows)
{
	size_t row_count = 0;

	for (uint32_t i = 0; i < buffer->owner_count; i++) {
		struct row *row = row_of(holdings, buffer->owners[i]);

		if (row->last_buffer != buffer)
			rows[row_count++] = row;
		row->last_buffer = buffer;
	}
	for (size_t i = 0; i < row_count; i++) {
		count(rows[i], buffer, row_count > 1);
		for (size_t j = 0; row_count <= PARTNERS_MAX && j < row_count; j++)
			if (i != j)
				add_partner(rows[i], rows[j], buffer->size);
	}

	if (buffer->is_repeat)
		return;
	count(&holdings->total, buffer, row_count > 1);
	if (!row_count)
		count(&holdings->unowned, buffer, false);
}

static void describe_sums(struct figure *group, const struct sums *sums, enum basis basis)
{
	figure_number(group, "shared_bytes", sums->shared_bytes, basis);
	figure_number(group, "resident_bytes", sums->resident_bytes,
		      MIN(basis, measured_if(sums->resident_bytes != UNKNOWN_BYTES)));
	figure_number(group, "purgeable_bytes", sums->purgeable_bytes,
		      MIN(basis, measured_if(sums->purgeable_bytes != UNKNOWN_BYTES)));
}

static struct figure *describe_region(struct figure *list, const struct inventory_region *region,
				      const struct sums *sums, enum basis basis)
{
	struct figure *group = figure_group(list, NULL);
	bool has_device = region->device != DEVICE_UNKNOWN;

	figure_text(group, "name", region->name);
	figure_number(group, "device", region->device, measured_if(has_device));
	figure_text(group, "_label",
		    has_device ? path_of("%s of card%u", region->name, region->device).text :
				 region->name);
	/* With no client's fdinfo, what was found in a region is still there. */
	figure_number(group, "bytes", sums->bytes, basis ?: BASIS_MEASURED);
	describe_sums(group, sums, basis);
	return group;
}

static void describe_regions(const struct holdings *holdings, struct figure *list)
{
	for (unsigned int i = 0; i < holdings->inventory->region_count; i++) {
		const struct inventory_region *region = &holdings->inventory->regions[i];
		const struct sums *sums = &holdings->total.regions[i];
		bool has_count = region->kernel_bytes != UNKNOWN_BYTES;
		struct figure *group;

		if (!sums->buffers && !has_count)
			continue;
		group = describe_region(list, region, sums, holdings->total.basis);
		figure_number(group, "kernel_bytes", region->kernel_bytes, measured_if(has_count));
		figure_number(group, "rest_bytes", region->kernel_bytes - sums->resident_bytes,
			      has_count && region->kernel_bytes >= sums->resident_bytes ?
				      BASIS_INFERRED :
				      BASIS_UNKNOWN);
	}
}

static void describe_identity(struct figure *group, const struct row *row, enum grouping by)
{
	const struct owner *owner = row->owner;
	const char *name = by == GROUP_BY_CGROUP ? owner->cgroup.name : owner->name;

	figure_number(group, "pid", owner->key, measured_if(!grouping_merges(by)));
	figure_text(group, "name", *name ? name : NULL);
	if (grouping_merges(by))
		figure_text(group, "_label", phrase_group(name, row->members).text);
	else
		figure_text(group, "_label",
			    path_of("%s (pid %u)", name, (unsigned int)owner->key).text);
}

static int by_shared_bytes(const struct partner *a, const struct partner *b)
{
	return COMPARE(b->bytes, a->bytes) ?: COMPARE(a->row->owner->key, b->row->owner->key);
}

static void describe_figures(const struct holdings *holdings, struct figure *group,
			     const struct row *row, const char *bytes_key)
{
	figure_number(group, bytes_key, row->sums.bytes, row->basis);
	figure_text(group, "basis", basis_name(row->basis));
	describe_sums(group, &row->sums, row->basis);
	figure_number(group, "buffer_count", row->sums.buffers,
		      measured_if(!holdings->inventory->is_from_fdinfo));
}

static void describe_row(const struct holdings *holdings, struct figure *group, struct row *row)
{
	const struct cgroup_label *cgroup = &row->owner->cgroup;
	bool has_cgroup = *cgroup->path && !row->has_mixed_cgroups;
	struct figure *list;

	describe_identity(group, row, holdings->by);
	figure_text(group, "cgroup", has_cgroup ? cgroup->path : NULL);
	figure_text(group, "cgroup_name", has_cgroup ? cgroup->name : NULL);
	figure_number(group, "members", row->members, BASIS_MEASURED);
	describe_figures(holdings, group, row, "bytes");

	list = figure_list(group, "regions");
	for (unsigned int i = 0; i < holdings->inventory->region_count; i++)
		if (row->regions[i].buffers)
			describe_region(list, &holdings->inventory->regions[i], &row->regions[i],
					row->basis);

	list = figure_list(group, "shared_with");
	HASH_SORT(row->partners, by_shared_bytes);
	for (const struct partner *partner = row->partners; partner; partner = partner->hh.next) {
		struct figure *other = figure_group(list, NULL);

		describe_identity(other, partner->row, holdings->by);
		figure_number(other, "bytes", partner->bytes, BASIS_MEASURED);
	}
}

static int by_bytes(const struct row *a, const struct row *b)
{
	return COMPARE(b->sums.bytes, a->sums.bytes) ?: COMPARE(a->owner->key, b->owner->key);
}

static void free_row(struct row *row)
{
	hash_free(row->partners, free);
	free(row);
}

void holdings_describe(const struct inventory *inventory, enum grouping by, struct figure *figures)
{
	struct holdings holdings = { inventory, .by = by };
	struct row **scratch = xalloc((HASH_COUNT(inventory->owners) + 1) * sizeof(void *));
	struct figure *group;

	holdings.total.basis = inventory->may_repeat || inventory->has_repeats ||
					       inventory->may_have_foreign ||
					       inventory->some_hidden || inventory->skipped_lists ?
				       BASIS_INFERRED :
				       BASIS_MEASURED;
	if (inventory->some_hidden && !inventory->owners)
		holdings.total.basis = BASIS_UNKNOWN;
	holdings.unowned.basis = inventory->is_from_fdinfo ? BASIS_UNKNOWN : holdings.total.basis;
	for (const struct owner *owner = inventory->owners; owner; owner = owner->hh.next)
		add_owner(&holdings, owner);
	for (const struct buffer *buffer = inventory->buffers; buffer; buffer = buffer->hh.next)
		add_buffer(&holdings, buffer, scratch);

	describe_figures(&holdings, figures, &holdings.total, "total_bytes");
	group = figure_group(figures, "no_owner");
	figure_text(group, "_label", "no owner");
	describe_figures(&holdings, group, &holdings.unowned, "bytes");
	describe_regions(&holdings, figure_list(figures, "regions"));

	group = figure_list(figures, "processes");
	HASH_SORT(holdings.rows, by_bytes);
	for (struct row *row = holdings.rows; row; row = row->hh.next)
		if (row->sums.buffers || !row->basis)
			describe_row(&holdings, figure_group(group, NULL), row);
	hash_free(holdings.rows, free_row);
	free(scratch);
}
