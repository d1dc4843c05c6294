// SPDX-License-Identifier: MIT
#include "device.h"

#include <i915_drm.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>
#include <xf86drm.h>

#include "device/ioctls.h"

void device_get(struct i915_span_device *device)
{
	__atomic_add_fetch(&device->references, 1, __ATOMIC_RELAXED);
}

void device_put(struct i915_span_device *device)
{
	if (__atomic_sub_fetch(&device->references, 1, __ATOMIC_ACQ_REL))
		return;
	for (unsigned int i = 0; i < device->count; i++) {
		munmap(device->buffers[i].map, STAMPS_SIZE);
		drmCloseBufferHandle(device->fd, device->buffers[i].handle);
	}
	close(device->fd);
	pthread_mutex_destroy(&device->lock);
	free(device);
}

static struct stamps *create(struct i915_span_device *device)
{
	struct drm_i915_gem_create buffer = { .size = STAMPS_SIZE };
	struct stamps *stamps = &device->buffers[device->count];

	if (device->count == BUFFERS_MAX ||
	    drmIoctl(device->fd, DRM_IOCTL_I915_GEM_CREATE, &buffer))
		return NULL;
	*stamps = (struct stamps){
		buffer.handle, device->address + (uint64_t)device->count * STAMPS_SIZE,
		.map = gpu_map(device->fd, buffer.handle, STAMPS_SIZE, I915_MMAP_OFFSET_WC)
	};
	if (stamps->map == MAP_FAILED) {
		drmCloseBufferHandle(device->fd, buffer.handle);
		return NULL;
	}
	device->count++;
	return stamps;
}

struct stamps *stamps_take(struct i915_span_device *device)
{
	struct stamps *stamps;

	pthread_mutex_lock(&device->lock);
	stamps = device->idle ?: create(device);
	if (stamps)
		device->idle = stamps->next;
	pthread_mutex_unlock(&device->lock);
	return stamps;
}

void stamps_return(struct i915_span_device *device, struct stamps *stamps, unsigned int used)
{
	for (unsigned int i = 0; i < used; i++)
		stamps->map[stamp_place(i)] = 0;
	/* Flush the write-combined stores before the GPU writes to the buffer again. */
	__sync_synchronize();

	pthread_mutex_lock(&device->lock);
	stamps->next = device->idle;
	device->idle = stamps;
	pthread_mutex_unlock(&device->lock);
}

/* Poll, because a GEM wait would boost the GPU's frequency and appear in traces as the program's. */
bool stamps_are_busy(const struct i915_span_device *device, const struct stamps *stamps)
{
	struct drm_i915_gem_busy busy = { .handle = stamps->handle };

	return !drmIoctl(device->fd, DRM_IOCTL_I915_GEM_BUSY, &busy) && busy.busy;
}
