/* SPDX-License-Identifier: MIT */
/* Ioctl wrappers for the command, libi915span and test clients. None sets an error message. */
#ifndef DEVICE_IOCTLS_H
#define DEVICE_IOCTLS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct oa_correlation {
	uint64_t cpu_ns;
	uint64_t ticks;
};

bool gpu_is_xe(int drm_fd);

/* The rate of the engines' clock, or a negative errno. */
int gpu_timestamp_hz(int drm_fd);

/* Only for xe. Returns the answer, which must be freed, or NULL. @size may be NULL. */
void *gpu_query(int drm_fd, unsigned int kind, size_t *size);
/*
 * Only for xe. Maps buffer @handle at @address or, if @handle is 0, unmaps the range. Returns once
 * that is done, with 0 or a negative errno.
 */
int gpu_bind(int drm_fd, uint32_t vm, uint32_t handle, uint64_t address, uint64_t size);
/* Makes a buffer in system memory. Returns 0 on failure. */
uint32_t gpu_create(int drm_fd, uint64_t size);

/* Only for i915. Returns the value of an I915_PARAM_*, or a negative errno. */
int gpu_parameter(int drm_fd, int name);

/* Returns as mmap() does. @how is an I915_MMAP_OFFSET_*; a discrete card falls back to FIXED, and xe ignores it. */
void *gpu_map(int drm_fd, uint32_t handle, size_t size, uint64_t how);

/* Reads the GPU's clock and the CPU's at one moment. Returns 0 or a negative errno. */
int gpu_correlate(int drm_fd, struct oa_correlation *correlation);

#endif
