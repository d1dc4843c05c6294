// SPDX-License-Identifier: MIT
#include "device.h"

#include <errno.h>
#include <fcntl.h>
#include <i915_drm.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>
#include <xf86drm.h>

#include "collector.h"
#include "device/ioctls.h"
#include "settings.h"

#define ADDRESS_LIMIT (1ull << 48)

/* Only from Gen8 on does each context have addresses of its own to give. */
static int check_support(int fd)
{
	int ppgtt = gpu_parameter(fd, I915_PARAM_HAS_ALIASING_PPGTT);

	if (ppgtt < 0)
		return ppgtt;
	return ppgtt >= I915_GEM_PPGTT_FULL &&
			       gpu_parameter(fd, I915_PARAM_CS_TIMESTAMP_FREQUENCY) > 0 ?
		       0 :
		       -ENODEV;
}

int i915_span_device_open(int drm_fd, uint64_t gpu_address, struct i915_span_device **opened)
{
	struct i915_span_device *device;
	int err;

	*opened = NULL;
	if (gpu_address % I915_SPAN_ADDRESS_ALIGNMENT ||
	    gpu_address > ADDRESS_LIMIT / 2 - I915_SPAN_ADDRESS_SIZE)
		return -EINVAL;
	if (!settings_traces() || collector_is_absent())
		return 0;
	err = check_support(drm_fd);
	if (err)
		return err;
	collector_open();

	device = calloc(1, sizeof(*device));
	if (!device)
		return -ENOMEM;
	/* Results are collected for a while after the program has closed its own. */
	device->fd = fcntl(drm_fd, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
	if (device->fd < 0) {
		err = -errno;
		free(device);
		return err;
	}
	device->address = gpu_address;
	device->hz = gpu_parameter(drm_fd, I915_PARAM_CS_TIMESTAMP_FREQUENCY);
	device->references = 1;
	pthread_mutex_init(&device->lock, NULL);
	*opened = device;
	return 0;
}

void i915_span_device_close(struct i915_span_device *device)
{
	if (!device || collector_is_absent())
		return;
	i915_span_flush();
	device_put(device);
}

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
	/* Write-combined stores must land before the GPU's next. */
	__sync_synchronize();

	pthread_mutex_lock(&device->lock);
	stamps->next = device->idle;
	device->idle = stamps;
	pthread_mutex_unlock(&device->lock);
}

/* A wait would raise the GPU's frequency, and show in traces as the program's. */
bool stamps_are_busy(const struct i915_span_device *device, const struct stamps *stamps)
{
	struct drm_i915_gem_busy busy = { .handle = stamps->handle };

	return !drmIoctl(device->fd, DRM_IOCTL_I915_GEM_BUSY, &busy) && busy.busy;
}
