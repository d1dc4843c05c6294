// SPDX-License-Identifier: MIT
#include "oa/stream.h"

#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>
#include <xf86drm.h>

#include "base/error.h"
#include "device/driver.h"

#define EXPONENT_MAX 31

static const struct oa_driver *driver_of(const struct oa_stream *stream)
{
	return stream->device.is_xe ? &oa_driver_xe : &oa_driver_i915;
}

static uint32_t frequency_hz(const struct gpu *gpu, const char *file)
{
	double mhz = sysfs_number(path_of("%s/%s", gpu_folder(gpu).text, file));

	return isnan(mhz) ? 0 : (uint32_t)(mhz * 1e6);
}

int oa_stream_prepare(struct oa_stream *stream, const struct gpu *gpu)
{
	struct path node = path_of("/dev/dri/card%u", gpu->card);
	struct oa_device *device = &stream->device;
	int hz;

	*stream = (struct oa_stream){ gpu, .drm_fd = open(node.text, O_RDWR | O_CLOEXEC),
				      .fd = -1 };
	if (stream->drm_fd < 0)
		return fail(errno, "cannot open %s: %m\nRun this again with sudo.", node.text);

	/* The first process to open a card becomes DRM master, which locks out a display server. */
	drmDropMaster(stream->drm_fd);
	device->is_xe = gpu_is_xe(stream->drm_fd);
	if (driver_of(stream)->describe(stream) ||
	    !oa_device_set_topology(device, stream->topology, stream->topology_size))
		return fail(ENOTSUP,
			    "card%u does not give its topology\nOA counters need Haswell or later.",
			    gpu->card);
	stream->topology_size = (stream->topology_size + 7) & ~7;

	hz = gpu_timestamp_hz(stream->drm_fd);
	device->timestamp_hz = MAX(hz, 0);
	device->min_hz = frequency_hz(gpu, driver_of(stream)->slowest_file);
	device->max_hz = frequency_hz(gpu, driver_of(stream)->fastest_file);
	stream->report_hz = stream->report_hz ?: device->timestamp_hz;
	stream->record =
		(struct oa_record_device){ device->timestamp_hz, device->pci_id,
					   device->revision,	 device->min_hz,
					   device->max_hz,	 .format_id = device->format_id };
	return oa_format_find(device, NULL, &stream->format);
}

static int refused(const struct oa_stream *stream, const char *what)
{
	const struct driver *driver = stream->device.is_xe ? DRIVER_XE : DRIVER_I915;
	const char *setting = basename(driver->paranoid);
	int errnum = errno;

	if (errnum == EACCES)
		return fail(
			errnum,
			"cannot %s: %s is %.0f and this process lacks CAP_PERFMON\n"
			"Run as root, or: sysctl dev.%s.%s=0%s",
			what, setting,
			sysfs_number(path_of("%s/proc/sys/%s", sysfs_root(), driver->paranoid)),
			driver->name, setting,
			stream->device.is_xe ?
				"" :
				"\nIf it is 0, the period is shorter than dev.i915.oa_max_sample_rate allows.");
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
	int id;

	if (!isnan(present))
		return (int)present;
	id = driver_of(stream)->add_config(stream, uuid, registers);
	if (id < 0)
		return refused(stream, "upload the OA configuration");
	stream->added_config = id;
	return id;
}

/* The period is 2 << exponent ticks. Picks the longest period that does not exceed @period_ns. */
static uint64_t exponent_for(const struct oa_stream *stream, uint64_t period_ns)
{
	double ticks = (double)period_ns / NS_PER_S * (double)stream->report_hz;

	return (uint64_t)fmin(fmax(log2(ticks) - 1, 0), EXPONENT_MAX);
}

int oa_stream_start(struct oa_stream *stream, const struct metric_set *set,
		    const struct register_list registers[REGISTER_KINDS], uint64_t period_ns)
{
	int id = upload(stream, set->uuid, registers);

	if (id < 0)
		return id;
	snprintf(stream->record.set_name, sizeof(stream->record.set_name), "%s", set->symbol);
	snprintf(stream->record.set_uuid, sizeof(stream->record.set_uuid), "%s", set->uuid);
	stream->fd = driver_of(stream)->open(stream, id, exponent_for(stream, period_ns));
	return stream->fd < 0 ? refused(stream, "open the OA stream") : 0;
}

ssize_t oa_stream_read(const struct oa_stream *stream, char *out, size_t room)
{
	return driver_of(stream)->read(stream, out, room);
}

char *oa_stream_put_record(const struct oa_stream *stream, char *out, uint32_t type,
			   const void *body, size_t size)
{
	struct oa_record_header header = { type, 0, sizeof(header) + size };

	if (stream->device.is_xe && type >= OA_RECORD_VERSION)
		header.type -= OA_XE_TYPE_OFFSET;
	return mempcpy(mempcpy(out, &header, sizeof(header)), body, size);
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
		driver_of(stream)->remove_config(stream, stream->added_config);
	if (stream->drm_fd >= 0)
		close(stream->drm_fd);
}
