// SPDX-License-Identifier: MIT
/*
 * A client's fdinfo has sums and names no buffer, while a dma-buf's names one. The two are known to
 * be of different buffers only if nothing but descriptors refers to the dma-buf.
 */
#include "memory/from_fdinfo.h"

#include <math.h>
#include <stdio.h>

#include "base/text.h"
#include "device/proc.h"
#include "monitor/descriptors.h"

struct client {
	uint64_t key;
	const struct gpu *gpu;
	struct memory memory;
	struct holder *holders;
	size_t holder_count;
	UT_hash_handle hh;
};

struct scan {
	struct inventory *inventory;
	const struct gpu *gpus;
	size_t count;
	struct client *clients;
	size_t sharing_clients;
	uint64_t
		unmatched_bytes; /* of the clients' shared bytes, those that no dma-buf has been taken for */
	uint64_t next_key;
};

static bool may_read(void *context, const struct holder *holder, unsigned int minor)
{
	(void)context, (void)holder, (void)minor;
	return true;
}

static void on_descriptor(void *context, const struct holder *holder, const struct fdinfo *fdinfo)
{
	uint64_t key = hash_text(fdinfo->address) + fdinfo->client_id;
	struct scan *scan = context;
	struct client *client = hash_find(scan->clients, key);

	for (size_t i = 0; !client && i < scan->count; i++) {
		if (strcmp(scan->gpus[i].address, fdinfo->address) != 0)
			continue;
		client = xalloc(sizeof(*client));
		*client = (struct client){ key, &scan->gpus[i], .memory = fdinfo->memory };
		hash_add(scan->clients, client);
	}
	if (!client)
		return;
	client->holders = xappend(client->holders, client->holder_count, sizeof(*holder));
	client->holders[client->holder_count++] = *holder;
}

static struct owner *owner_of(struct scan *scan, const struct holder *holder)
{
	struct owner *owner = inventory_owner(scan->inventory, holder->pid);

	memcpy(owner->name, holder->name, sizeof(owner->name));
	owner->cgroup = cgroup_label_of_path(holder->cgroup);
	return owner;
}

/* The module's names, from i915's and xe's. */
static struct path region_name(const char *name)
{
	if (text_after(name, "system") || !strcmp(name, "gtt"))
		return path_of("system");
	if (text_after(name, "local"))
		return path_of("vram%s", text_after(name, "local"));
	return path_of("%s", text_after(name, "stolen") ? "stolen" : name);
}

static uint64_t bytes_of(double value)
{
	return isnan(value) ? UNKNOWN_BYTES : (uint64_t)fmin(value, 0x1p56);
}

static void add_client(struct scan *scan, const struct client *client)
{
	bool shares = memory_sum(&client->memory, MEMORY_SHARED) > 0, has_user = false;
	struct buffer *buffers[REGIONS_MAX];
	size_t count = 0;

	for (const struct region *region = client->memory.regions;
	     region < client->memory.regions + client->memory.count; region++) {
		struct buffer *buffer;

		if (!(region->bytes[MEMORY_TOTAL] > 0))
			continue;
		buffer = buffers[count++] = inventory_buffer(scan->inventory, ++scan->next_key);
		buffer->size = bytes_of(region->bytes[MEMORY_TOTAL]);
		buffer->resident_bytes = bytes_of(region->bytes[MEMORY_RESIDENT]);
		buffer->purgeable_bytes = bytes_of(fmax(region->bytes[MEMORY_PURGEABLE], 0));
		buffer->shared_bytes = bytes_of(fmax(region->bytes[MEMORY_SHARED], 0));
		scan->unmatched_bytes += buffer->shared_bytes;
		buffer->region = inventory_region(scan->inventory, region_name(region->name).text,
						  client->gpu->card);
	}

	scan->sharing_clients += shares;
	for (size_t i = 0; i < client->holder_count; i++)
		has_user |= !proc_is_broker(client->holders[i].name);
	for (const struct holder *holder = client->holders;
	     holder < client->holders + client->holder_count; holder++) {
		if (has_user && proc_is_broker(holder->name))
			continue;
		owner_of(scan, holder)->has_unknown_handles |= !client->memory.count;
		owner_of(scan, holder)->has_shared_handles |= shares;
		for (size_t i = 0; i < count; i++)
			buffer_add_owner(buffers[i], owner_of(scan, holder));
	}
}

/* A descriptor of a buffer that has a handle is taken to go with the same process's handle, if it can. */
static void add_dma_buf(struct scan *scan, const struct dma_buf *dma_buf)
{
	bool may_have_handle = !dma_buf_has_only_descriptors(dma_buf) &&
			       dma_buf->size <= scan->unmatched_bytes;
	struct buffer *buffer = inventory_buffer(scan->inventory, ++scan->next_key);

	buffer->size = dma_buf->size;
	buffer->resident_bytes = buffer->purgeable_bytes = UNKNOWN_BYTES;
	buffer->region = inventory_region(scan->inventory, "dma-buf", DEVICE_UNKNOWN);
	buffer->is_repeat = may_have_handle;
	scan->unmatched_bytes -= may_have_handle ? buffer->size : 0;
	scan->inventory->has_repeats |= may_have_handle;
	buffer->shared_bytes = buffer->is_repeat ? buffer->size : 0;
	for (size_t i = 0; i < dma_buf->holder_count; i++) {
		struct owner *owner = owner_of(scan, dma_buf->holders[i]);

		if (may_have_handle && owner->has_shared_handles)
			owner->is_doubtful = true;
		else
			buffer_add_owner(buffer, owner);
	}
}

static bool may_be_ours(const struct dma_buf *dma_buf, const struct gpu *gpus, size_t count)
{
	for (size_t i = 0; i < count; i++)
		if (dma_buf_may_be_of(dma_buf, &gpus[i]))
			return true;
	return false;
}

static void free_client(struct client *client)
{
	free(client->holders);
	free(client);
}

void inventory_from_fdinfo(struct inventory *inventory, const struct gpu *gpus, size_t count)
{
	glob_t cards = sysfs_glob(path_of("%s/sys/class/drm/card*/device/drm", sysfs_root()));
	struct scan scan = { inventory, gpus, .count = count };
	struct descriptors descriptors = { 0 };
	struct dma_bufs dma_bufs = { 0 };

	inventory->is_from_fdinfo = true;
	inventory->began_ns = monotonic_ns();
	descriptors_scan(&descriptors,
			 &(struct descriptor_visitor){ may_read, on_descriptor, &scan, &dma_bufs });
	inventory->ended_ns = monotonic_ns();
	inventory->some_hidden = descriptors.some_hidden;

	for (const struct client *client = scan.clients; client; client = client->hh.next)
		add_client(&scan, client);
	inventory->may_repeat = scan.sharing_clients > 1;
	for (const struct dma_buf *dma_buf = dma_bufs.table; dma_buf; dma_buf = dma_buf->hh.next) {
		if (!may_be_ours(dma_buf, gpus, count))
			continue;
		add_dma_buf(&scan, dma_buf);
		inventory->may_have_foreign = cards.gl_pathc > count;
	}
	inventory_sort_owners(inventory);

	globfree(&cards);
	hash_free(scan.clients, free_client);
	dma_bufs_free(&dma_bufs);
	descriptors_free(&descriptors);
}
