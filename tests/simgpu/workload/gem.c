// SPDX-License-Identifier: MIT
#include "gem.h"

#include <err.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <xf86drm.h>

#include "device/ioctls.h"
#include "xe.h"

const struct gem_engine gem_engines[] = {
	{ "rcs0", I915_ENGINE_CLASS_RENDER, I915_EXEC_RENDER, 0x02000 },
	{ "bcs0", I915_ENGINE_CLASS_COPY, I915_EXEC_BLT, 0x22000 },
	{ "vcs0", I915_ENGINE_CLASS_VIDEO, I915_EXEC_BSD | I915_EXEC_BSD_RING1, 0x12000 },
	{ "vecs0", I915_ENGINE_CLASS_VIDEO_ENHANCE, I915_EXEC_VEBOX, 0x1a000 },
};

const struct gem_engine gem_mapped_video = { "vcs", .class = I915_ENGINE_CLASS_VIDEO };

const struct gem_engine *gem_engine_called(const char *name)
{
	if (!strcmp(name, gem_mapped_video.name))
		return &gem_mapped_video;
	for (int i = 0; i < GEM_ENGINE_COUNT; i++)
		if (!strcmp(name, gem_engines[i].name))
			return &gem_engines[i];
	errx(2, "no engine is called '%s'; there are rcs0, bcs0, vcs0, vecs0 and vcs", name);
}

int gem_open(unsigned int card)
{
	char path[32];
	int fd;

	snprintf(path, sizeof(path), DRM_DIR_NAME "/card%u", card);
	fd = open(path, O_RDWR | O_CLOEXEC);
	if (fd < 0)
		err(1, "cannot open %s", path);
	if (gpu_is_xe(fd))
		xe_open(fd);
	return fd;
}

void gem_ioctl(int fd, unsigned long request, void *argument, const char *name)
{
	if (drmIoctl(fd, request, argument))
		err(1, "the %s ioctl failed", name);
}

int gem_parameter(int fd, int parameter)
{
	int value = gpu_parameter(fd, parameter);

	if (value < 0)
		err(1, "the GETPARAM ioctl failed");
	return value;
}

uint32_t gem_create(int fd, uint64_t size)
{
	uint32_t handle = gpu_create(fd, size);

	if (!handle)
		err(1, "cannot make a buffer");
	return handle;
}

void gem_close(int fd, uint32_t handle)
{
	if (drmCloseBufferHandle(fd, handle))
		err(1, "cannot close a buffer");
}

void *gem_map(int fd, uint32_t handle, uint64_t size, uint64_t how)
{
	void *map = gpu_map(fd, handle, size, how);

	if (map == MAP_FAILED)
		err(1, "cannot map a buffer");
	return map;
}

void gem_wait(int fd, uint32_t handle)
{
	struct drm_i915_gem_wait wait = { .bo_handle = handle, .timeout_ns = -1 };

	if (gpu_is_xe(fd))
		xe_wait(fd, handle);
	else
		GEM_IOCTL(fd, GEM_WAIT, &wait);
}

void gem_set_domain(int fd, uint32_t handle, uint32_t domain)
{
	struct drm_i915_gem_set_domain set = { handle, domain, domain };

	if (gpu_is_xe(fd))
		xe_wait(fd, handle);
	else
		GEM_IOCTL(fd, GEM_SET_DOMAIN, &set);
}

static uint32_t context_create(int fd, int priority, const void *extension)
{
	struct drm_i915_gem_context_create_ext_setparam set = {
		.base = { (uintptr_t)extension, .name = I915_CONTEXT_CREATE_EXT_SETPARAM },
		.param = { .param = I915_CONTEXT_PARAM_PRIORITY, .value = priority },
	};
	struct drm_i915_gem_context_create_ext create = {
		.flags = I915_CONTEXT_CREATE_FLAGS_USE_EXTENSIONS,
		.extensions = priority ? (uintptr_t)&set : (uintptr_t)extension,
	};

	GEM_IOCTL(fd, GEM_CONTEXT_CREATE_EXT, &create);
	return create.ctx_id;
}

uint32_t gem_context_create(int fd, int priority)
{
	return gpu_is_xe(fd) ? xe_context_create(fd, priority, 0) :
			       context_create(fd, priority, NULL);
}

/* @extension fills in the one engine of the context's map. */
static uint32_t mapped_context_create(int fd, int priority, const void *extension)
{
	I915_DEFINE_CONTEXT_PARAM_ENGINES(map, 1) = {
		(uintptr_t)extension,
		{ { (uint16_t)I915_ENGINE_CLASS_INVALID,
		    (uint16_t)I915_ENGINE_CLASS_INVALID_NONE } },
	};
	const struct drm_i915_gem_context_create_ext_setparam set = {
		.base.name = I915_CONTEXT_CREATE_EXT_SETPARAM,
		.param = { .size = sizeof(map),
			   .param = I915_CONTEXT_PARAM_ENGINES,
			   .value = (uintptr_t)&map },
	};

	return context_create(fd, priority, &set);
}

uint32_t gem_video_context_create(int fd, unsigned int instances, int priority)
{
	I915_DEFINE_CONTEXT_ENGINES_LOAD_BALANCE(balance, 8) = {
		.base.name = I915_CONTEXT_ENGINES_EXT_LOAD_BALANCE,
	};

	if (gpu_is_xe(fd))
		return xe_context_create(fd, priority, instances);
	for (uint16_t i = 0; i < 8; i++)
		if (instances & 1u << i)
			balance.engines[balance.num_siblings++] =
				(struct i915_engine_class_instance){ I915_ENGINE_CLASS_VIDEO, i };
	return mapped_context_create(fd, priority, &balance);
}

uint32_t gem_parallel_context_create(int fd)
{
	const I915_DEFINE_CONTEXT_ENGINES_PARALLEL_SUBMIT(parallel, 2) = {
		.base.name = I915_CONTEXT_ENGINES_EXT_PARALLEL_SUBMIT,
		.width = 2,
		.num_siblings = 1,
		.engines = { { I915_ENGINE_CLASS_VIDEO, 0 }, { I915_ENGINE_CLASS_VIDEO, 1 } },
	};

	return mapped_context_create(fd, 0, &parallel);
}

void gem_context_destroy(int fd, uint32_t context)
{
	struct drm_i915_gem_context_destroy destroy = { .ctx_id = context };

	if (gpu_is_xe(fd))
		xe_context_destroy(fd, context);
	else
		GEM_IOCTL(fd, GEM_CONTEXT_DESTROY, &destroy);
}
