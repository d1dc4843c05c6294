/* SPDX-License-Identifier: MIT */
/* i915 ioctl wrappers for the command, libi915span and test clients. None sets an error message. */
#ifndef DEVICE_IOCTLS_H
#define DEVICE_IOCTLS_H

#include <stddef.h>
#include <stdint.h>

struct oa_correlation {
	uint64_t cpu_ns;
	uint64_t ticks;
};

/* Returns the value of an I915_PARAM_*, or a negative errno. */
int gpu_parameter(int drm_fd, int name);

/* Returns as mmap() does. @how is an I915_MMAP_OFFSET_*; a discrete card falls back to FIXED. */
void *gpu_map(int drm_fd, uint32_t handle, size_t size, uint64_t how);

/* Reads the GPU's clock and the CPU's at one moment. Returns 0 or a negative errno. */
int gpu_correlate(int drm_fd, struct oa_correlation *correlation);

#endif
