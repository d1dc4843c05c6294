/* SPDX-License-Identifier: MIT */
/* The OA unit's reports, and the device that made them. */
#ifndef OA_FORMAT_H
#define OA_FORMAT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define OA_REPORT_MAX 576
#define OA_NO_CONTEXT UINT32_MAX

/* Where each bank begins in an array of deltas. From Xe2 on, the PEC bank takes the place of A. */
enum {
	OA_A = 0,
	OA_B = 64,
	OA_C = 72,
	OA_TICKS = 80,
	OA_CLOCKS,
	OA_VALUES
};

enum oa_width {
	OA_U32,
	OA_U40,
	OA_U64
};

struct oa_run {
	uint8_t first; /* an index into the deltas */
	uint8_t count;
	enum oa_width width;
	uint16_t offset;
	uint16_t high_offset; /* offset of the high bytes, for OA_U40 */
};

enum oa_header {
	OA_HEADER_HASWELL,
	OA_HEADER_32,
	OA_HEADER_64
};

struct oa_format {
	const char *name;
	unsigned int id; /* enum drm_i915_oa_format, or 0 if i915 lacks it */
	unsigned int xe_id; /* as xe-perf-recorder numbers it, or 0 if xe lacks it */
	unsigned int size; /* 0 if the layout is not known */
	enum oa_header header;
	struct oa_run runs[10]; /* terminated by a count of 0 */
};

extern const struct oa_format oa_formats[];
extern const size_t oa_format_count;

struct oa_device;

/* Finds a format by @name or, if that is NULL, @device's. Fails if its layout is unknown. */
int oa_format_find(const struct oa_device *device, const char *name,
		   const struct oa_format **format);
bool oa_format_has(const struct oa_format *format, unsigned int index);

/* The name that equations have for the bank of a counter, such as "A". */
const char *oa_bank_name(const struct oa_format *format, unsigned int index);
unsigned int oa_index_in_bank(unsigned int index);

/* Writes a name such as "A12". Returns @out. */
const char *oa_value_name(char out[16], const struct oa_format *format, unsigned int index);

struct oa_platform {
	const char *chipsets; /* prefixes of the metric XML's chipset names, space-separated */
	unsigned int format_id; /* i915's, or 0 if that has never driven it */
	unsigned int context_valid_bit; /* 0 if there is none */
	unsigned int timestamp_shift;
	unsigned int subslice_bits; /* bits per slice in $SubsliceMask */
	unsigned int eu_threads;
};

const struct oa_platform *oa_platform_of(unsigned int pci_id);

#define OA_SLICES_MAX 16

struct oa_device {
	uint64_t timestamp_hz;
	uint32_t pci_id;
	uint32_t revision;
	uint64_t min_hz;
	uint64_t max_hz;
	bool is_xe;
	uint32_t format_id; /* in that driver's numbering */
	char set_name[256];
	char set_uuid[40];

	bool has_topology;
	unsigned int slice_mask;
	uint64_t subslice_masks[OA_SLICES_MAX];
	unsigned int eus;
};

/* Takes a drm_i915_query_topology_info. Returns false if it does not fit in @size. */
bool oa_device_set_topology(struct oa_device *device, const void *topology, size_t size);

struct oa_report {
	const void *bytes; /* valid until the next report is read */
	uint64_t ticks; /* unwrapped */
	uint32_t context;
	bool after_gap; /* a buffer was lost, or this is the first */
};

#endif
