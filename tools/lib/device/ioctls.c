// SPDX-License-Identifier: MIT
#include "device/ioctls.h"

#include <errno.h>
#include <i915_drm.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <time.h>
#include <unistd.h>

#include "base/util.h"
#include "device/xe_abi.h"

#define RENDER_TIMESTAMP  0x2358
#define CORRELATION_TRIES 5
#define BIND_POLL_US	  200
#define BIND_TIMEOUT_NS	  (10 * NS_PER_S)

bool gpu_is_xe(int drm_fd)
{
	char name[8] = "";

	return !drmIoctl(drm_fd, DRM_IOCTL_VERSION,
			 &(struct drm_version){ .name_len = sizeof(name) - 1, .name = name }) &&
	       !strcmp(name, "xe");
}

void *gpu_query(int drm_fd, unsigned int kind, size_t *size)
{
	struct xe_query query = { .kind = kind };
	void *answer = drmIoctl(drm_fd, XE_QUERY, &query) ?
			       NULL :
			       calloc(1, query.size + sizeof(struct xe_oa_units));

	query.data = (uintptr_t)answer;
	if (answer && drmIoctl(drm_fd, XE_QUERY, &query)) {
		free(answer);
		return NULL;
	}
	if (size)
		*size = query.size;
	return answer;
}

int gpu_timestamp_hz(int drm_fd)
{
	struct xe_gts *gts;
	int hz;

	if (!gpu_is_xe(drm_fd))
		return gpu_parameter(drm_fd, I915_PARAM_CS_TIMESTAMP_FREQUENCY);
	gts = gpu_query(drm_fd, XE_QUERY_GTS, NULL);
	hz = gts ? (int)gts->clock_hz : -errno;
	free(gts);
	return hz;
}

uint32_t gpu_create(int drm_fd, uint64_t size)
{
	struct xe_buffer_create xe = { .size = size,
				       XE_IN_SYSTEM_MEMORY,
				       .caching = XE_WRITE_COMBINED };
	struct drm_i915_gem_create i915 = { .size = size };

	if (gpu_is_xe(drm_fd))
		return drmIoctl(drm_fd, XE_BUFFER_CREATE, &xe) ? 0 : xe.handle;
	return drmIoctl(drm_fd, DRM_IOCTL_I915_GEM_CREATE, &i915) ? 0 : i915.handle;
}

/* The row of the driver's table of caching modes that leaves memory uncached. */
static uint16_t uncached_index(int drm_fd)
{
	struct xe_gts *gts = gpu_query(drm_fd, XE_QUERY_GTS, NULL);
	/* Meteor Lake, which is the first to give a version, has an order of its own. */
	bool is_meteor_lake = gts && gts->major_version == 12;

	free(gts);
	return is_meteor_lake ? 2 : 3;
}

/* It polls, so as to be no wait in a trace. A user fence is the one kind that every address space takes. */
int gpu_bind(int drm_fd, uint32_t vm, uint32_t handle, uint64_t address, uint64_t size)
{
	uint64_t *done = calloc(1, sizeof(*done)), deadline_ns = monotonic_ns() + BIND_TIMEOUT_NS;
	const struct xe_sync sync = { 0, XE_SYNC_USER_FENCE, true, (uintptr_t)done, .value = 1 };
	struct xe_vm_bind bind = { .vm = vm,
				   .count = 1,
				   .handle = handle,
				   .caching_index = uncached_index(drm_fd),
				   .size = size,
				   .address = address,
				   .unmaps = !handle,
				   .sync_count = 1,
				   .syncs = (uintptr_t)&sync };
	int err = !done ? -ENOMEM : drmIoctl(drm_fd, XE_VM_BIND, &bind) ? -errno : 0;

	while (!err && !__atomic_load_n(done, __ATOMIC_ACQUIRE)) {
		/* NOLINTNEXTLINE(clang-analyzer-unix.Malloc): the kernel may yet write to it */
		if (monotonic_ns() > deadline_ns)
			return -ETIMEDOUT;
		usleep(BIND_POLL_US);
	}
	free(done);
	return err;
}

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
	struct xe_buffer_offset xe = { .handle = handle };

	if (gpu_is_xe(drm_fd)) {
		if (drmIoctl(drm_fd, XE_BUFFER_OFFSET, &xe))
			return MAP_FAILED;
		where.offset = xe.offset;
	} else if (drmIoctl(drm_fd, DRM_IOCTL_I915_GEM_MMAP_OFFSET, &where)) {
		where.flags = I915_MMAP_OFFSET_FIXED;
		if (drmIoctl(drm_fd, DRM_IOCTL_I915_GEM_MMAP_OFFSET, &where))
			return MAP_FAILED;
	}
	return mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED, drm_fd, (off_t)where.offset);
}

/* xe reads both clocks itself. Any engine of the first GT will do. */
static int correlate_xe(int drm_fd, struct oa_correlation *correlation)
{
	struct xe_engines *engines = gpu_query(drm_fd, XE_QUERY_ENGINES, NULL);
	struct xe_cycles cycles = { .clock = CLOCK_MONOTONIC };

	if (!engines)
		return -errno;
	cycles.engine = engines->rows[0].engine;
	free(engines);
	if (drmIoctl(drm_fd, XE_QUERY,
		     &(struct xe_query){ 0, XE_QUERY_CYCLES, sizeof(cycles),
					 .data = (uintptr_t)&cycles }))
		return -errno;
	*correlation = (struct oa_correlation){ cycles.cpu_ns + cycles.took_ns / 2, cycles.ticks };
	return 0;
}

/* The quickest of several tries leaves the least doubt about when the register was read. */
int gpu_correlate(int drm_fd, struct oa_correlation *correlation)
{
	uint64_t quickest_ns = UINT64_MAX;

	if (gpu_is_xe(drm_fd))
		return correlate_xe(drm_fd, correlation);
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
