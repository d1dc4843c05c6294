/* SPDX-License-Identifier: MIT */
/*
 * Just enough of a GEM client for tests and the demo, on Gen8 and later, under i915 or xe.
 * Any failure ends the program.
 */
#ifndef SIMGPU_WORKLOAD_GEM_H
#define SIMGPU_WORKLOAD_GEM_H

#include <i915_drm.h>
#include <stdbool.h>
#include <stdint.h>

#include "device/ioctls.h"

#define GEM_PAGE_SIZE 4096

struct gem_engine {
	const char *name;
	unsigned int class; /* I915_ENGINE_CLASS_* */
	uint64_t ring; /* I915_EXEC_* */
	uint32_t mmio_base; /* before Gen11 */
};

#define GEM_ENGINE_COUNT 4
extern const struct gem_engine gem_engines[GEM_ENGINE_COUNT];

/* "vcs": the one engine of a context from gem_video_context_create() or gem_parallel_context_create(). */
extern const struct gem_engine gem_mapped_video;

const struct gem_engine *gem_engine_called(const char *name);

int gem_open(unsigned int card);
void gem_ioctl(int fd, unsigned long request, void *argument, const char *name);
#define GEM_IOCTL(fd, name, argument) gem_ioctl(fd, DRM_IOCTL_I915_##name, argument, #name)

int gem_parameter(int fd, int parameter);
uint32_t gem_create(int fd, uint64_t size);
void gem_close(int fd, uint32_t handle);
void *gem_map(int fd, uint32_t handle, uint64_t size, uint64_t how);
void gem_wait(int fd, uint32_t handle);
void gem_set_domain(int fd, uint32_t handle, uint32_t domain);
uint32_t gem_context_create(int fd, int priority);
/* Its one engine is a video engine of the set @instances, or balances its load over them. */
uint32_t gem_video_context_create(int fd, unsigned int instances, int priority);
/* Each of its submits has a batch for each of the first two video engines. */
uint32_t gem_parallel_context_create(int fd);
void gem_context_destroy(int fd, uint32_t context);

#endif
