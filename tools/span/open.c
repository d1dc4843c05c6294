// SPDX-License-Identifier: MIT
/* Opening and closing a device, which is where tracing starts and stops. */
#include <errno.h>
#include <fcntl.h>
#include <i915_drm.h>
#include <unistd.h>

#include "collector.h"
#include "device/ioctls.h"
#include "settings.h"

#define ADDRESS_LIMIT (1ull << 48)

/* Softpinning needs full PPGTT, which is Gen8 and later. */
static int check_support(int fd, uint32_t vm)
{
	int ppgtt;

	if (gpu_is_xe(fd) != !!vm)
		return vm ? -ENODEV : -EOPNOTSUPP;
	ppgtt = vm ? I915_GEM_PPGTT_FULL : gpu_parameter(fd, I915_PARAM_HAS_ALIASING_PPGTT);
	if (ppgtt < 0)
		return ppgtt;
	return ppgtt >= I915_GEM_PPGTT_FULL && gpu_timestamp_hz(fd) > 0 ? 0 : -ENODEV;
}

static int open_device(int drm_fd, uint32_t vm, uint64_t gpu_address,
		       struct i915_span_device **opened)
{
	struct i915_span_device *device;
	int err;

	*opened = NULL;
	if (gpu_address % I915_SPAN_ADDRESS_ALIGNMENT ||
	    gpu_address > ADDRESS_LIMIT / 2 - I915_SPAN_ADDRESS_SIZE)
		return -EINVAL;
	if (!settings_traces() || collector_is_absent())
		return 0;
	err = check_support(drm_fd, vm);
	if (err)
		return err;
	collector_open();

	device = calloc(1, sizeof(*device));
	if (!device)
		return -ENOMEM;
	/* Duplicate the descriptor: we may collect results after the program has closed its own. */
	device->fd = fcntl(drm_fd, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
	if (device->fd < 0) {
		err = -errno;
		free(device);
		return err;
	}
	device->vm = vm;
	device->address = gpu_address;
	device->hz = gpu_timestamp_hz(drm_fd);
	device->references = 1;
	pthread_mutex_init(&device->lock, NULL);
	*opened = device;
	return 0;
}

int i915_span_device_open(int drm_fd, uint64_t gpu_address, struct i915_span_device **opened)
{
	return open_device(drm_fd, 0, gpu_address, opened);
}

int i915_span_device_open_xe(int drm_fd, uint32_t vm_id, uint64_t gpu_address,
			     struct i915_span_device **opened)
{
	*opened = NULL;
	return vm_id ? open_device(drm_fd, vm_id, gpu_address, opened) : -EINVAL;
}

void i915_span_device_close(struct i915_span_device *device)
{
	if (!device || collector_is_absent())
		return;
	i915_span_flush();
	device_put(device);
}
