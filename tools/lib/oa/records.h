/* SPDX-License-Identifier: MIT */
/* The file format of IGT's i915-perf-recorder and xe-perf-recorder: a series of records. */
#ifndef OA_RECORDS_H
#define OA_RECORDS_H

#include <stdint.h>

#include "device/ioctls.h"

#define OA_FILE_VERSION 1

enum oa_record_type {
	OA_RECORD_SAMPLE = 1,
	OA_RECORD_REPORT_LOST,
	OA_RECORD_BUFFER_LOST,
	OA_RECORD_VERSION = 65536,
	OA_RECORD_DEVICE,
	OA_RECORD_TOPOLOGY,
	OA_RECORD_CORRELATION,
};

/* xe's recorder numbers the last four from 4. */
#define OA_XE_TYPE_OFFSET (OA_RECORD_VERSION - 4)

struct oa_record_header {
	uint32_t type;
	uint16_t pad;
	uint16_t size; /* including this header */
};

struct oa_record_device {
	uint64_t timestamp_hz;
	uint32_t pci_id;
	uint32_t revision;
	uint32_t min_frequency;
	uint32_t max_frequency;
	uint32_t engine_class;
	uint32_t engine_instance;
	uint32_t format_id;
	char set_name[256];
	char set_uuid[40];
	uint32_t pad;
};

#endif
