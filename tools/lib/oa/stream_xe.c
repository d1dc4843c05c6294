// SPDX-License-Identifier: MIT
/* xe's observation interface. Its topology and its reports are put in the form that i915 gives. */
#include <errno.h>
#include <fcntl.h>
#include <i915_drm.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/util.h"
#include "device/xe_abi.h"
#include "oa/stream_driver.h"

/* The three formats that we record, as struct oa_format's @xe_id. */
#define FORMAT_GEN12  4
#define FORMAT_XE_HPG 6
#define FORMAT_XE2    11
#define XE2_VERSION   20

/* xe names a format by its family, the value that selects it, and whether counters are 64 bits. */
#define FORMAT_CODE(family, select, is_wide) ((family) | (select) << 8 | (is_wide) << 16)

/* Makes one slice of all the first GT's subslices. */
static void put_topology(struct oa_stream *stream, const char *masks, size_t size)
{
	struct drm_i915_query_topology_info info = { .max_slices = 1,
						     .max_eus_per_subslice = 16,
						     .subslice_offset = 1,
						     .eu_stride = sizeof(uint16_t) };
	uint64_t subslices = 0, eus = 0;
	struct xe_mask mask;
	char *out;

	for (size_t at = 0; at + sizeof(mask) <= size; at += sizeof(mask) + mask.size) {
		uint64_t bits = 0;

		memcpy(&mask, masks + at, sizeof(mask));
		memcpy(&bits, masks + at + sizeof(mask),
		       mask.gt ? 0 : MIN(mask.size, sizeof(bits)));
		if (mask.kind == XE_MASK_GEOMETRY_SUBSLICES ||
		    mask.kind == XE_MASK_COMPUTE_SUBSLICES)
			subslices |= bits;
		else if (mask.kind == XE_MASK_EUS || mask.kind == XE_MASK_WIDE_EUS)
			eus |= bits;
	}

	info.max_subslices = 64 - __builtin_clzll(subslices | 1);
	info.subslice_stride = (info.max_subslices + 7) / 8;
	info.eu_offset = info.subslice_offset + info.subslice_stride;
	out = mempcpy(stream->topology, &info, sizeof(info));
	*out++ = 1;
	out = mempcpy(out, &subslices, info.subslice_stride);
	for (unsigned int i = 0; i < info.max_subslices; i++)
		out = mempcpy(out, &eus, info.eu_stride);
	stream->topology_size = out - stream->topology;
}

static int describe(struct oa_stream *stream)
{
	size_t size = 0;
	char *masks = gpu_query(stream->drm_fd, XE_QUERY_TOPOLOGY, &size);
	struct xe_config *config = gpu_query(stream->drm_fd, XE_QUERY_CONFIG, NULL);
	struct xe_oa_units *units = gpu_query(stream->drm_fd, XE_QUERY_OA_UNITS, NULL);
	struct xe_gts *gts = gpu_query(stream->drm_fd, XE_QUERY_GTS, NULL);
	struct oa_device *device = &stream->device;
	bool is_described = masks && config && gts;

	if (is_described) {
		put_topology(stream, masks, size);
		stream->report_hz = units ? units->clock_hz : 0;
		device->pci_id = config->pci_id;
		device->revision = config->revision;
		if (gts->major_version >= XE2_VERSION)
			device->format_id = FORMAT_XE2;
		else if (oa_platform_of(device->pci_id)->timestamp_shift)
			device->format_id = FORMAT_XE_HPG;
		else
			device->format_id = FORMAT_GEN12;
	}
	free(masks);
	free(config);
	free(units);
	free(gts);
	return is_described ? 0 : -1;
}

static int observe(const struct oa_stream *stream, enum xe_observation_action action,
		   const void *argument)
{
	struct xe_observation request = { .action = action, .argument = (uintptr_t)argument };

	return drmIoctl(stream->drm_fd, XE_OBSERVATION, &request);
}

static int add_config(const struct oa_stream *stream, const char *uuid,
		      const struct register_list registers[REGISTER_KINDS])
{
	struct xe_oa_config config = { 0 };
	uint32_t *pairs = NULL;
	int id;

	for (const struct register_list *list = registers; list < registers + REGISTER_KINDS;
	     list++) {
		if (!list->count)
			continue;
		pairs = xgrow(pairs, config.count + list->count, 2 * sizeof(*pairs));
		memcpy(pairs + 2 * (size_t)config.count, list->pairs,
		       2 * list->count * sizeof(*pairs));
		config.count += list->count;
	}
	memcpy(config.uuid, uuid, strnlen(uuid, sizeof(config.uuid)));
	config.pairs = (uintptr_t)pairs;
	id = observe(stream, XE_OA_ADD_CONFIG, &config);
	free(pairs);
	return id;
}

static void remove_config(const struct oa_stream *stream, uint64_t id)
{
	observe(stream, XE_OA_REMOVE_CONFIG, &id);
}

static int open_stream(const struct oa_stream *stream, uint64_t config, uint64_t exponent)
{
	bool is_xe2 = stream->device.format_id == FORMAT_XE2;
	struct xe_property properties[] = {
		{ .name = XE_OA_UNIT, .value = 0 },
		{ .name = XE_OA_SAMPLE, .value = 1 },
		{ .name = XE_OA_CONFIG, .value = config },
		{ .name = XE_OA_FORMAT,
		  .value = is_xe2 ? FORMAT_CODE(5, 1, 1) : FORMAT_CODE(0, 5, 0) },
		{ .name = XE_OA_EXPONENT, .value = exponent },
	};
	int fd;

	for (size_t i = 1; i < ARRAY_SIZE(properties); i++)
		properties[i - 1].next = (uintptr_t)&properties[i];
	fd = observe(stream, XE_OA_OPEN, properties);
	if (fd >= 0) {
		fcntl(fd, F_SETFL, O_NONBLOCK);
		fcntl(fd, F_SETFD, FD_CLOEXEC);
	}
	return fd;
}

/* A read fails once with EIO when the unit has something to tell. */
static ssize_t read_status(const struct oa_stream *stream, char *out)
{
	struct oa_record_header header = { .size = sizeof(header) };
	struct xe_oa_status status = { 0 };

	if (drmIoctl(stream->fd, XE_OA_STATUS, &status))
		return -1;
	if (status.status & XE_OA_BUFFER_OVERFLOW)
		header.type = OA_RECORD_BUFFER_LOST;
	else if (status.status & XE_OA_REPORT_LOST)
		header.type = OA_RECORD_REPORT_LOST;
	else
		return 0;
	memcpy(out, &header, sizeof(header));
	return sizeof(header);
}

/* The reports are read into the end of @out, and moved down as each is given a header. */
static ssize_t read_records(const struct oa_stream *stream, char *out, size_t room)
{
	size_t report_size = stream->format->size;
	struct oa_record_header header = { OA_RECORD_SAMPLE, 0, sizeof(header) + report_size };
	size_t count = room / header.size;
	char *reports = out + count * sizeof(header), *end = out;
	ssize_t size = read(stream->fd, reports, count * report_size);

	if (size < 0)
		return errno == EIO ? read_status(stream, out) : -1;
	for (size_t at = 0; at < (size_t)size; at += report_size) {
		memmove(mempcpy(end, &header, sizeof(header)), reports + at, report_size);
		end += header.size;
	}
	return end - out;
}

const struct oa_driver oa_driver_xe = {
	.slowest_file = "device/tile0/gt0/freq0/rpn_freq",
	.fastest_file = "device/tile0/gt0/freq0/rp0_freq",
	.describe = describe,
	.add_config = add_config,
	.remove_config = remove_config,
	.open = open_stream,
	.read = read_records,
};
