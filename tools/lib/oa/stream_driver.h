/* SPDX-License-Identifier: MIT */
/* What an OA stream needs from a driver. Each operation returns as a system call does. */
#ifndef OA_STREAM_DRIVER_H
#define OA_STREAM_DRIVER_H

#include "oa/stream.h"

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
