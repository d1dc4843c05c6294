// SPDX-License-Identifier: MIT
#include "device/ioctls.h"

#include <errno.h>
#include <i915_drm.h>
#include <sys/mman.h>
#include <xf86drm.h>

#include "base/util.h"

#define RENDER_TIMESTAMP  0x2358
#define CORRELATION_TRIES 5

int gpu_parameter(int drm_fd, int name)
{
	int value = 0;

	if (drmIoctl(drm_fd, DRM_IOCTL_I915_GETPARAM, &(struct drm_i915_getparam){ name, &value }))
		return -errno;
	return value;
}

void *gpu_map(int drm_fd, uint32_t handle, size_t size, uint64_t how)
{
	struct drm_i915_gem_mmap_offset where = { handle, .flags = how };

	if (drmIoctl(drm_fd, DRM_IOCTL_I915_GEM_MMAP_OFFSET, &where)) {
		where.flags = I915_MMAP_OFFSET_FIXED;
		if (drmIoctl(drm_fd, DRM_IOCTL_I915_GEM_MMAP_OFFSET, &where))
			return MAP_FAILED;
	}
	return mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED, drm_fd, (off_t)where.offset);
}

/* The quickest of several tries leaves the least doubt about when the register was read. */
int gpu_correlate(int drm_fd, struct oa_correlation *correlation)
{
	uint64_t quickest_ns = UINT64_MAX;

	for (int i = 0; i < CORRELATION_TRIES; i++) {
		struct drm_i915_reg_read reg = { .offset = RENDER_TIMESTAMP | I915_REG_READ_8B_WA };
		uint64_t before_ns = monotonic_ns(), took_ns;

		if (drmIoctl(drm_fd, DRM_IOCTL_I915_REG_READ, &reg))
			return -errno;
		took_ns = monotonic_ns() - before_ns;
		if (took_ns < quickest_ns)
			*correlation = (struct oa_correlation){ before_ns + took_ns / 2, reg.val };
		quickest_ns = MIN(quickest_ns, took_ns);
	}
	return 0;
}
