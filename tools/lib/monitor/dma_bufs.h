/* SPDX-License-Identifier: MIT */
/* The dma-bufs that processes have descriptors of, by their fdinfo. Initialise it with zeros. */
#ifndef MONITOR_DMA_BUFS_H
#define MONITOR_DMA_BUFS_H

#include "base/event.h"
#include "base/hash.h"
#include "device/cgroup.h"
#include "device/gpu.h"

struct holder {
	uint32_t pid;
	char name[COMM_SIZE];
	char cgroup[CGROUP_PATH_SIZE];
	bool may_be_late; /* a descriptor that is new to us may be older than the last scan */
};

struct dma_buf {
	uint64_t key; /* its inode */
	uint64_t size;
	uint64_t references;
	uint64_t descriptors; /* that were found */
	char exporter[16];
	const struct holder **holders; /* they last until the next scan of descriptors */
	size_t holder_count;
	UT_hash_handle hh;
};

struct dma_bufs {
	struct dma_buf *table;
};

/* A process's descriptors must be added one after another. */
void dma_bufs_add(struct dma_bufs *dma_bufs, const struct holder *holder, const char *fdinfo);
void dma_bufs_free(struct dma_bufs *dma_bufs);

/* fdinfo names only the driver, and xe leaves even that to DRM's default. */
bool dma_buf_may_be_of(const struct dma_buf *dma_buf, const struct gpu *gpu);

/* A handle would be one more reference, so then no client's fdinfo counts this buffer. */
static inline bool dma_buf_has_only_descriptors(const struct dma_buf *dma_buf)
{
	return dma_buf->references <= dma_buf->descriptors;
}

#endif
