// SPDX-License-Identifier: MIT
#include "oa/stream.h"

#include <errno.h>
#include <fcntl.h>
#include <i915_drm.h>
#include <math.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>
#include <xf86drm.h>

#include "base/error.h"
#include "device/ioctls.h"
#include "device/privileges.h"

#define EXPONENT_MAX 31

/* Debian 12's libdrm headers lack this parameter. */
#define PARAM_OA_TIMESTAMP_FREQUENCY 57

/* Returns 0 if the driver lacks the parameter. */
static uint32_t parameter(const struct oa_stream *stream, int name)
{
	int value = gpu_parameter(stream->drm_fd, name);

	return MAX(value, 0);
}

static uint32_t frequency_hz(const struct gpu *gpu, const char *file)
{
	double mhz = sysfs_number(path_of("%s/%s", gpu_folder(gpu).text, file));

	return isnan(mhz) ? 0 : (uint32_t)(mhz * 1e6);
}

int oa_stream_prepare(struct oa_stream *stream, const struct gpu *gpu)
{
	struct drm_i915_query_item item = { DRM_I915_QUERY_TOPOLOGY_INFO, sizeof(stream->topology),
					    0, (uintptr_t)stream->topology };
	struct path node = path_of("/dev/dri/card%u", gpu->card);
	struct oa_device *device = &stream->device;

	*stream = (struct oa_stream){ gpu, .drm_fd = open(node.text, O_RDWR | O_CLOEXEC),
				      .fd = -1 };
	if (stream->drm_fd < 0)
		return fail(errno, "cannot open %s: %m\nRun this again with sudo.", node.text);

	/* The first process to open a card becomes DRM master, which locks out a display server. */
	drmDropMaster(stream->drm_fd);
	if (drmIoctl(stream->drm_fd, DRM_IOCTL_I915_QUERY,
		     &(struct drm_i915_query){ 1, 0, (uintptr_t)&item }) ||
	    item.length <= 0 || !oa_device_set_topology(device, stream->topology, item.length))
		return fail(ENOTSUP,
			    "card%u does not give its topology\nOA counters need Haswell or later.",
			    gpu->card);
	stream->topology_size = (item.length + 7) & ~7;

	device->pci_id = parameter(stream, I915_PARAM_CHIPSET_ID);
	device->revision = parameter(stream, I915_PARAM_REVISION);
	device->timestamp_hz = parameter(stream, I915_PARAM_CS_TIMESTAMP_FREQUENCY);
	device->min_hz = frequency_hz(gpu, "gt_RPn_freq_mhz");
	device->max_hz = frequency_hz(gpu, "gt_RP0_freq_mhz");
	device->format_id = oa_platform_of(device->pci_id)->format_id;
	stream->record =
		(struct oa_record_device){ device->timestamp_hz, device->pci_id,
					   device->revision,	 device->min_hz,
					   device->max_hz,	 .format_id = device->format_id };
	return 0;
}

static int refused(const char *what)
{
	int errnum = errno;

	if (errnum == EACCES)
		return fail(
			errnum,
			"cannot %s: perf_stream_paranoid is %.0f and this process lacks CAP_PERFMON\n"
			"Run as root, or: sysctl dev.i915.perf_stream_paranoid=0\n"
			"If it is 0, the period is shorter than dev.i915.oa_max_sample_rate allows.",
			what, privileges_read().perf_stream_paranoid);
	if (errnum == EBUSY)
		return fail(errnum,
			    "cannot %s: another program has the OA unit\nOnly one can at a time.",
			    what);
	return fail(
		errnum,
		"cannot %s: %s\nCheck that the metric set is this GPU's; dmesg has more with drm.debug=2.",
		what, strerror(errnum));
}

/* Returns the configuration's id. An existing configuration is reused, and not removed at close. */
static int upload(struct oa_stream *stream, const char *uuid,
		  const struct register_list registers[REGISTER_KINDS])
{
	double present =
		sysfs_number(path_of("%s/metrics/%s/id", gpu_folder(stream->gpu).text, uuid));
	struct drm_i915_perf_oa_config config = {
		.n_mux_regs = registers[REGISTERS_NOA].count,
		.mux_regs_ptr = (uintptr_t)registers[REGISTERS_NOA].pairs,
		.n_boolean_regs = registers[REGISTERS_OA].count,
		.boolean_regs_ptr = (uintptr_t)registers[REGISTERS_OA].pairs,
		.n_flex_regs = registers[REGISTERS_FLEX].count,
		.flex_regs_ptr = (uintptr_t)registers[REGISTERS_FLEX].pairs,
	};
	int id;

	if (!isnan(present))
		return (int)present;
	memcpy(config.uuid, uuid, strnlen(uuid, sizeof(config.uuid)));
	id = drmIoctl(stream->drm_fd, DRM_IOCTL_I915_PERF_ADD_CONFIG, &config);
	if (id < 0)
		return refused("upload the OA configuration");
	stream->added_config = id;
	return id;
}

/* The period is 2 << exponent ticks. Picks the longest period that does not exceed @period_ns. */
static uint64_t exponent_for(const struct oa_stream *stream, uint64_t period_ns)
{
	double ticks = (double)period_ns / NS_PER_S *
		       (double)(parameter(stream, PARAM_OA_TIMESTAMP_FREQUENCY) ?:
					stream->device.timestamp_hz);

	return (uint64_t)fmin(fmax(log2(ticks) - 1, 0), EXPONENT_MAX);
}

int oa_stream_start(struct oa_stream *stream, const struct metric_set *set,
		    const struct register_list registers[REGISTER_KINDS], uint64_t period_ns)
{
	int id = upload(stream, set->uuid, registers);
	uint64_t properties[][2] = {
		{ DRM_I915_PERF_PROP_SAMPLE_OA, 1 },
		{ DRM_I915_PERF_PROP_OA_METRICS_SET, id },
		{ DRM_I915_PERF_PROP_OA_FORMAT, stream->device.format_id },
		{ DRM_I915_PERF_PROP_OA_EXPONENT, exponent_for(stream, period_ns) },
	};
	struct drm_i915_perf_open_param request = { I915_PERF_FLAG_FD_CLOEXEC |
							    I915_PERF_FLAG_FD_NONBLOCK,
						    ARRAY_SIZE(properties), (uintptr_t)properties };

	if (id < 0)
		return id;
	snprintf(stream->record.set_name, sizeof(stream->record.set_name), "%s", set->symbol);
	snprintf(stream->record.set_uuid, sizeof(stream->record.set_uuid), "%s", set->uuid);
	stream->fd = drmIoctl(stream->drm_fd, DRM_IOCTL_I915_PERF_OPEN, &request);
	return stream->fd < 0 ? refused("open the OA stream") : 0;
}

int oa_stream_correlate(const struct oa_stream *stream, struct oa_correlation *correlation)
{
	return gpu_correlate(stream->drm_fd, correlation) ?
		       fail(errno, "cannot read the GPU's clock: %m") :
		       0;
}

void oa_stream_close(struct oa_stream *stream)
{
	if (stream->fd >= 0)
		close(stream->fd);
	if (stream->added_config)
		drmIoctl(stream->drm_fd, DRM_IOCTL_I915_PERF_REMOVE_CONFIG, &stream->added_config);
	if (stream->drm_fd >= 0)
		close(stream->drm_fd);
}
