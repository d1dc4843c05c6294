/* SPDX-License-Identifier: MIT */
/* An OA stream's state, and what it needs from a driver. Each operation returns as a system call does. */
#ifndef OA_STREAM_DRIVER_H
#define OA_STREAM_DRIVER_H

#include <sys/types.h>

#include "device/gpu.h"
#include "oa/format.h"
#include "oa/metric_set.h"
#include "oa/records.h"

struct oa_stream {
	const struct gpu *gpu;
	int drm_fd;
	int fd; /* for poll() */
	uint64_t report_hz; /* the rate of the clock that times and stamps reports */
	uint64_t added_config; /* the configuration to remove at close, or 0 */
	struct oa_device device;
	const struct oa_format *format;
	struct oa_record_device record;
	char topology[4096];
	size_t topology_size;
};

struct oa_driver {
	const char *slowest_file, *fastest_file; /* its frequencies, under the card's folder */

	/* Sets the topology and @report_hz, and the device's ids and format. */
	int (*describe)(struct oa_stream *stream);
	/* Returns the configuration's id. */
	int (*add_config)(const struct oa_stream *stream, const char *uuid,
			  const struct register_list registers[REGISTER_KINDS]);
	void (*remove_config)(const struct oa_stream *stream, uint64_t id);
	/* Returns a descriptor that does not block. */
	int (*open)(const struct oa_stream *stream, uint64_t config, uint64_t exponent);
	ssize_t (*read)(const struct oa_stream *stream, char *out, size_t room);
};

extern const struct oa_driver oa_driver_i915, oa_driver_xe;

#endif
