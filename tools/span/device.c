// SPDX-License-Identifier: MIT
#include "device.h"

#include <i915_drm.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>
#include <xf86drm.h>

#include "base/util.h"
#include "device/ioctls.h"

/* xe ends a job that has run for 10 s at most. */
#define XE_PATIENCE_NS (12 * NS_PER_S)

void device_get(struct i915_span_device *device)
{
	__atomic_add_fetch(&device->references, 1, __ATOMIC_RELAXED);
}

void device_put(struct i915_span_device *device)
{
	if (__atomic_sub_fetch(&device->references, 1, __ATOMIC_ACQ_REL))
		return;
	for (unsigned int i = 0; i < device->count; i++) {
		if (device->vm)
			gpu_bind(device->fd, device->vm, 0, device->buffers[i].address,
				 STAMPS_SIZE);
		munmap(device->buffers[i].map, STAMPS_SIZE);
		drmCloseBufferHandle(device->fd, device->buffers[i].handle);
	}
	close(device->fd);
	pthread_mutex_destroy(&device->lock);
	free(device);
}

static struct stamps *create(struct i915_span_device *device)
{
	uint32_t handle = device->count < BUFFERS_MAX ? gpu_create(device->fd, STAMPS_SIZE) : 0;
	struct stamps *stamps = &device->buffers[device->count];

	if (!handle)
		return NULL;
	*stamps = (struct stamps){ handle, device->address + (uint64_t)device->count * STAMPS_SIZE,
				   .map = gpu_map(device->fd, handle, STAMPS_SIZE,
						  I915_MMAP_OFFSET_WC) };
	if (stamps->map == MAP_FAILED || (device->vm && gpu_bind(device->fd, device->vm, handle,
								 stamps->address, STAMPS_SIZE))) {
		if (stamps->map != MAP_FAILED)
			munmap(stamps->map, STAMPS_SIZE);
		drmCloseBufferHandle(device->fd, handle);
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
bool stamps_are_busy(const struct i915_span_device *device, const struct stamps *stamps,
		     unsigned int used)
{
	struct drm_i915_gem_busy busy = { .handle = stamps->handle };

	/* xe does not know which buffers a job uses, so go by the last stamp. */
	if (device->vm)
		return used &&
		       !__atomic_load_n(&stamps->map[stamp_place(used - 1)], __ATOMIC_ACQUIRE);
	return !drmIoctl(device->fd, DRM_IOCTL_I915_GEM_BUSY, &busy) && busy.busy;
}

bool stamps_are_overdue(const struct i915_span_device *device, uint64_t since_ns)
{
	return device->vm && monotonic_ns() - since_ns > XE_PATIENCE_NS;
}
