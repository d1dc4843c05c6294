/* SPDX-License-Identifier: MIT */
/* Fences as user space holds them: in sync_files, sync objects and dma-bufs. Any failure ends the program. */
#ifndef SIMGPU_WORKLOAD_FENCES_H
#define SIMGPU_WORKLOAD_FENCES_H

#include <stdint.h>

uint32_t syncobj_create(int fd);
/* Puts a sync_file's fence at a point of a timeline, or with point 0 in a binary sync object. */
void syncobj_set(int fd, uint32_t syncobj, uint64_t point, int sync_file);
/* Returns 0 or -errno, and is not restarted after a signal. @points may be NULL. */
int syncobj_wait(int fd, const uint32_t *syncobjs, const uint64_t *points, unsigned int count,
		 uint32_t flags, int timeout_ms);

int sync_file_merge(int first, int second);
int dma_buf_export(int fd, uint32_t handle);

/* Submits a batch of @microseconds on an engine, and waits for it in the way that is named. */
void fences_run_and_wait(int fd, const char *way, const char *engine, uint32_t microseconds);

#endif
