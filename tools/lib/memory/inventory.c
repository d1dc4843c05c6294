// SPDX-License-Identifier: MIT
#include "memory/inventory.h"

#include <stdio.h>

#include "base/util.h"

struct buffer *inventory_buffer(struct inventory *inventory, uint64_t key)
{
	struct buffer *buffer = hash_find(inventory->buffers, key);

	if (!buffer) {
		buffer = xalloc(sizeof(*buffer));
		buffer->key = key;
		hash_add(inventory->buffers, buffer);
	}
	return buffer;
}

struct owner *inventory_owner(struct inventory *inventory, uint32_t pid)
{
	struct owner *owner = hash_find(inventory->owners, pid);

	if (!owner) {
		owner = xalloc(sizeof(*owner));
		owner->key = pid;
		hash_add(inventory->owners, owner);
	}
	return owner;
}

unsigned int inventory_region(struct inventory *inventory, const char *name, uint32_t device)
{
	struct inventory_region *region = inventory->regions;

	device = strcmp(name, "system") ? device : DEVICE_UNKNOWN;
	for (; region < inventory->regions + inventory->region_count; region++)
		if (region->device == device && !strcmp(region->name, name))
			return region - inventory->regions;
	if (inventory->region_count == INVENTORY_REGIONS_MAX) {
		region[-1] = (struct inventory_region){ "others", DEVICE_UNKNOWN, UNKNOWN_BYTES };
		return INVENTORY_REGIONS_MAX - 1;
	}

	*region = (struct inventory_region){ "", device, UNKNOWN_BYTES };
	snprintf(region->name, sizeof(region->name), "%s", name);
	return inventory->region_count++;
}

void buffer_add_owner(struct buffer *buffer, struct owner *owner)
{
	size_t count = buffer->owner_count;

	if (count && buffer->owners[count - 1] == owner)
		return;
	buffer->owners = xappend(buffer->owners, count, sizeof(void *));
	buffer->owners[buffer->owner_count++] = owner;
}

static int by_pid(const void *a, const void *b)
{
	return COMPARE((*(struct owner *const *)a)->key, (*(struct owner *const *)b)->key);
}

void inventory_sort_owners(struct inventory *inventory)
{
	for (struct buffer *buffer = inventory->buffers; buffer; buffer = buffer->hh.next) {
		uint32_t kept = 1;

		if (buffer->owner_count < 2)
			continue;
		qsort(buffer->owners, buffer->owner_count, sizeof(void *), by_pid);
		for (uint32_t i = 1; i < buffer->owner_count; i++)
			if (buffer->owners[i] != buffer->owners[kept - 1])
				buffer->owners[kept++] = buffer->owners[i];
		buffer->owner_count = kept;
	}
}

static void free_buffer(struct buffer *buffer)
{
	free(buffer->owners);
	free(buffer);
}

/* If the original is not listed, its first import stands for it. */
void inventory_merge_imports(struct inventory *inventory)
{
	struct buffer *buffer, *next, *original;

	HASH_ITER(hh, inventory->buffers, buffer, next) {
		if (!buffer->origin || buffer->origin == buffer->key)
			continue;
		original = hash_find(inventory->buffers, buffer->origin);
		hash_remove(inventory->buffers, buffer);
		if (!original) {
			buffer->key = buffer->origin;
			hash_add(inventory->buffers, buffer);
			continue;
		}
		for (uint32_t i = 0; i < buffer->owner_count; i++)
			buffer_add_owner(original, buffer->owners[i]);
		original->used_ns = MAX(original->used_ns, buffer->used_ns);
		original->is_framebuffer |= buffer->is_framebuffer;
		free_buffer(buffer);
	}
	inventory_sort_owners(inventory);
}

void inventory_free(struct inventory *inventory)
{
	hash_free(inventory->buffers, free_buffer);
	hash_free(inventory->owners, free);
}
