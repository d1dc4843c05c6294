/* SPDX-License-Identifier: MIT */
/* The buffers that exist at one moment, and who holds each. Initialise it with zeros. */
#ifndef MEMORY_INVENTORY_H
#define MEMORY_INVENTORY_H

#include "base/event.h"
#include "base/hash.h"
#include "device/cgroup.h"
#include "device/gpu.h"

#define INVENTORY_REGIONS_MAX 32
#define UNKNOWN_BYTES	      UINT64_MAX

struct owner {
	uint64_t key; /* the pid */
	uint32_t parent;
	uint64_t cgroup_id;
	char name[COMM_SIZE];
	struct cgroup_label cgroup; /* the module leaves this for the caller to look up */

	/* Only without the module. */
	bool has_unknown_handles;
	bool has_shared_handles;
	bool is_doubtful; /* it is not known whether its descriptors are of the same buffers as its handles */
	UT_hash_handle hh;
};

/* Without the module, one of these may stand for all that a client has in a region. */
struct buffer {
	uint64_t key; /* as in the module's events */
	uint64_t size;
	uint64_t resident_bytes; /* this and the next may be UNKNOWN_BYTES */
	uint64_t purgeable_bytes;
	uint64_t shared_bytes; /* with processes that are not known */
	uint64_t origin; /* of an imported buffer, its key on the GPU that made it */
	uint64_t created_ns; /* this and the next are 0 if unknown */
	uint64_t used_ns;
	uint8_t region;
	bool is_private; /* it never left the client that made it */
	bool is_framebuffer;
	bool is_repeat; /* another entry has its bytes too */
	uint32_t owner_count;
	struct owner **owners;
	UT_hash_handle hh;
};

struct inventory {
	struct buffer *buffers;
	struct owner *owners;
	struct inventory_region {
		char name[24];
		uint32_t device; /* DEVICE_UNKNOWN for system memory, which all GPUs share */
		uint64_t kernel_bytes; /* the driver's own count, or UNKNOWN_BYTES */
	} regions[INVENTORY_REGIONS_MAX];
	unsigned int region_count;

	uint64_t began_ns;
	uint64_t ended_ns;
	uint64_t longest_lock_ns;
	uint64_t skipped_lists;

	bool is_from_fdinfo;
	bool some_hidden; /* the descriptors of some processes could not be read */
	bool may_repeat; /* a shared buffer may be in the total more than once */
	bool has_repeats; /* some dma-bufs were taken to be among the clients' buffers */
	bool may_have_foreign; /* a dma-buf may be another GPU's */
};

/* Each of these three adds the entry if it is new. Past the limit, regions share the last. */
struct buffer *inventory_buffer(struct inventory *inventory, uint64_t key);
struct owner *inventory_owner(struct inventory *inventory, uint32_t pid);
unsigned int inventory_region(struct inventory *inventory, const char *name, uint32_t device);

void buffer_add_owner(struct buffer *buffer, struct owner *owner);
/* Once all are added, this puts each buffer's owners in the order of their pids, each of them once. */
void inventory_sort_owners(struct inventory *inventory);
/* Makes one buffer of a buffer and its imports on other GPUs. */
void inventory_merge_imports(struct inventory *inventory);
void inventory_free(struct inventory *inventory);

#endif
