/* SPDX-License-Identifier: MIT */
/* On xe, stands in for what i915 keeps itself: an address space, contexts, and each buffer's last fence. */
#ifndef SIMGPU_WORKLOAD_XE_H
#define SIMGPU_WORKLOAD_XE_H

#include "gem.h"

void xe_open(int fd);
/* Call this before anything else on @fd. Then its queues are long-running ones. */
void xe_run_long(int fd);
uint32_t xe_vm(int fd);

/* @instances is as for gem_video_context_create(), or 0 for the first engine of each class. */
uint32_t xe_context_create(int fd, int priority, unsigned int instances);
void xe_context_destroy(int fd, uint32_t context);

struct xe_job {
	uint32_t context;
	unsigned int class;
	uint32_t handle;
	uint64_t address;
	uint32_t written; /* or 0 */
	int in_fence; /* or -1 */
	uint64_t user_fence; /* a GPU address at which it stores 1 as it ends, or 0 */
};

/* Makes the queue at its first use. */
uint32_t xe_queue(int fd, uint32_t id, unsigned int class);
void xe_submit(int fd, const struct xe_job *job);
/* For the last job that ran or wrote buffer @handle. The second returns a sync_file. */
void xe_wait(int fd, uint32_t handle);
int xe_fence_of(int fd, uint32_t handle);
/* Gives that fence to those who poll the buffer's dma-buf. */
void xe_share_fence(int fd, uint32_t handle);
/* Binds a new buffer after the last job of buffer @handle, and waits. That takes a job of the driver's. */
void xe_bind_behind(int fd, uint32_t handle);
void xe_wait_for_user_fence(int fd, const uint64_t *fence);

#endif
