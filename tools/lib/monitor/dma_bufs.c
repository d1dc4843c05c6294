// SPDX-License-Identifier: MIT
#include "monitor/dma_bufs.h"

#include <stdio.h>

#include "base/util.h"

/* Returns "" if no line but the first has that key. */
static const char *value_of(const char *fdinfo, const char *key)
{
	const char *line = strstr(fdinfo, path_of("\n%s:", key).text);

	return line ? line + strlen(key) + 2 : "";
}

void dma_bufs_add(struct dma_bufs *dma_bufs, const struct holder *holder, const char *fdinfo)
{
	uint64_t inode = strtoull(value_of(fdinfo, "ino"), NULL, 10);
	struct dma_buf *dma_buf = hash_find(dma_bufs->table, inode);

	if (!dma_buf) {
		dma_buf = xalloc(sizeof(*dma_buf));
		dma_buf->key = inode;
		dma_buf->size = strtoull(value_of(fdinfo, "size"), NULL, 10);
		dma_buf->references = strtoull(value_of(fdinfo, "count"), NULL, 10);
		sscanf(value_of(fdinfo, "exp_name"), "%15s", dma_buf->exporter);
		hash_add(dma_bufs->table, dma_buf);
	}

	dma_buf->descriptors++;
	if (dma_buf->holder_count && dma_buf->holders[dma_buf->holder_count - 1] == holder)
		return;
	dma_buf->holders = xappend(dma_buf->holders, dma_buf->holder_count, sizeof(void *));
	dma_buf->holders[dma_buf->holder_count++] = holder;
}

bool dma_buf_may_be_of(const struct dma_buf *dma_buf, const struct gpu *gpu)
{
	return !strcmp(dma_buf->exporter, gpu->driver) ||
	       (gpu_driver(gpu) == DRIVER_XE && !strcmp(dma_buf->exporter, "drm"));
}

static void free_dma_buf(struct dma_buf *dma_buf)
{
	free(dma_buf->holders);
	free(dma_buf);
}

void dma_bufs_free(struct dma_bufs *dma_bufs)
{
	hash_free(dma_bufs->table, free_dma_buf);
}
