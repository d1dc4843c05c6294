// SPDX-License-Identifier: MIT
/* i915's perf ioctls. */
#include <i915_drm.h>
#include <string.h>
#include <unistd.h>
#include <xf86drm.h>

#include "base/util.h"
#include "oa/stream_driver.h"

/* Debian 12's libdrm headers lack this parameter. */
#define PARAM_OA_TIMESTAMP_FREQUENCY 57

/* Returns 0 if the driver lacks the parameter. */
static uint32_t parameter(const struct oa_stream *stream, int name)
{
	int value = gpu_parameter(stream->drm_fd, name);

	return MAX(value, 0);
}

static int describe(struct oa_stream *stream)
{
	struct drm_i915_query_item item = { DRM_I915_QUERY_TOPOLOGY_INFO, sizeof(stream->topology),
					    0, (uintptr_t)stream->topology };

	if (drmIoctl(stream->drm_fd, DRM_IOCTL_I915_QUERY,
		     &(struct drm_i915_query){ 1, 0, (uintptr_t)&item }) ||
	    item.length <= 0)
		return -1;
	stream->topology_size = item.length;
	stream->report_hz = parameter(stream, PARAM_OA_TIMESTAMP_FREQUENCY);
	stream->device.pci_id = parameter(stream, I915_PARAM_CHIPSET_ID);
	stream->device.revision = parameter(stream, I915_PARAM_REVISION);
	stream->device.format_id = oa_platform_of(stream->device.pci_id)->format_id;
	return 0;
}

static int add_config(const struct oa_stream *stream, const char *uuid,
		      const struct register_list registers[REGISTER_KINDS])
{
	struct drm_i915_perf_oa_config config = {
		.n_mux_regs = registers[REGISTERS_NOA].count,
		.mux_regs_ptr = (uintptr_t)registers[REGISTERS_NOA].pairs,
		.n_boolean_regs = registers[REGISTERS_OA].count,
		.boolean_regs_ptr = (uintptr_t)registers[REGISTERS_OA].pairs,
		.n_flex_regs = registers[REGISTERS_FLEX].count,
		.flex_regs_ptr = (uintptr_t)registers[REGISTERS_FLEX].pairs,
	};

	memcpy(config.uuid, uuid, strnlen(uuid, sizeof(config.uuid)));
	return drmIoctl(stream->drm_fd, DRM_IOCTL_I915_PERF_ADD_CONFIG, &config);
}

static void remove_config(const struct oa_stream *stream, uint64_t id)
{
	drmIoctl(stream->drm_fd, DRM_IOCTL_I915_PERF_REMOVE_CONFIG, &id);
}

static int open_stream(const struct oa_stream *stream, uint64_t config, uint64_t exponent)
{
	uint64_t properties[][2] = {
		{ DRM_I915_PERF_PROP_SAMPLE_OA, 1 },
		{ DRM_I915_PERF_PROP_OA_METRICS_SET, config },
		{ DRM_I915_PERF_PROP_OA_FORMAT, stream->device.format_id },
		{ DRM_I915_PERF_PROP_OA_EXPONENT, exponent },
	};
	struct drm_i915_perf_open_param request = { I915_PERF_FLAG_FD_CLOEXEC |
							    I915_PERF_FLAG_FD_NONBLOCK,
						    ARRAY_SIZE(properties), (uintptr_t)properties };

	return drmIoctl(stream->drm_fd, DRM_IOCTL_I915_PERF_OPEN, &request);
}

static ssize_t read_records(const struct oa_stream *stream, char *out, size_t room)
{
	return read(stream->fd, out, room);
}

const struct oa_driver oa_driver_i915 = {
	.slowest_file = "gt_RPn_freq_mhz",
	.fastest_file = "gt_RP0_freq_mhz",
	.describe = describe,
	.add_config = add_config,
	.remove_config = remove_config,
	.open = open_stream,
	.read = read_records,
};
