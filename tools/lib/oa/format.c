// SPDX-License-Identifier: MIT
#include "oa/format.h"

#include <errno.h>
#include <i915_drm.h>
#include <stdio.h>
#include <string.h>

#include "base/error.h"

/* clang-format off */
#define U32(first, count, offset)       { first, count, OA_U32, offset, 0 }
#define U40(first, count)               { first, count, OA_U40, 16 + 4 * (first), 160 + (first) }
#define U64(first, count, offset)       { first, count, OA_U64, offset, 0 }
#define B8_C8(offset)                   U32(OA_B, 16, offset)
#define A32U40_A4U32_B8_C8              { U40(0, 32), U32(32, 4, 144), B8_C8(192) }
#define UNKNOWN(text, i915, xe)         { .name = text, .id = i915, .xe_id = xe }

const struct oa_format oa_formats[] = {
	{ "A13",       1, 0,  64, OA_HEADER_HASWELL, { U32(0, 13, 12) } },
	{ "A29",       2, 0, 128, OA_HEADER_HASWELL, { U32(0, 29, 12) } },
	{ "A13_B8_C8", 3, 0, 128, OA_HEADER_HASWELL, { U32(0, 13, 12), B8_C8(64) } },
	{ "A45_B8_C8", 5, 0, 256, OA_HEADER_HASWELL, { U32(0, 45, 12), B8_C8(192) } },
	{ "A32u40_A4u32_B8_C8",     10, 4, 256, OA_HEADER_32, A32U40_A4U32_B8_C8 },
	{ "OAR_A32u40_A4u32_B8_C8", 11, 5, 256, OA_HEADER_32, A32U40_A4U32_B8_C8 },
	{ "A24u40_A14u32_B8_C8",    12, 6, 256, OA_HEADER_32, {
		U32(0, 4, 16), U40(4, 20), U32(24, 4, 112), U40(28, 4), U32(32, 4, 144),
		U32(36, 1, 160), U32(37, 1, 184), B8_C8(192) } },
	{ "OAM_MPEC8u64_B8_C8", 13,  9, 192, OA_HEADER_64, { U64(0, 8, 32), B8_C8(96) } },
	{ "OAM_MPEC8u32_B8_C8", 14, 10, 128, OA_HEADER_64, { U32(0, 8, 32), B8_C8(64) } },
	{ "A36u64_B8_C8",        0,  0, 384, OA_HEADER_64, { U64(0, 36, 32), B8_C8(320) } },
	{ "A38u64_R2u64_B8_C8",  0,  0, 448, OA_HEADER_64, { U64(0, 38, 32), B8_C8(352) } },
	{ "PEC64u64",            0, 11, 576, OA_HEADER_64, { U64(0, 64, 32) } },
	UNKNOWN("B4_C8", 4, 0),
	UNKNOWN("B4_C8_A16", 6, 0),
	UNKNOWN("C4_B8", 7, 1),
	UNKNOWN("A12", 8, 2),
	UNKNOWN("A12_B8_C8", 9, 3),
	UNKNOWN("OAC_A24u64_B8_C8", 0, 7),
	UNKNOWN("OAC_A22u32_R2u32_B8_C8", 0, 8),
	UNKNOWN("PEC64u64_B8_C8", 0, 12),
	UNKNOWN("PEC64u32", 0, 13),
	UNKNOWN("PEC32u64_G1", 0, 14),
	UNKNOWN("PEC32u32_G1", 0, 15),
	UNKNOWN("PEC32u64_G2", 0, 16),
	UNKNOWN("PEC32u32_G2", 0, 17),
	UNKNOWN("PEC36u64_G1_32_G2_4", 0, 18),
	UNKNOWN("PEC36u64_G1_4_G2_32", 0, 19),
};

/* The first row that matches the masked PCI id wins. */
static const struct {
	uint16_t id;
	uint16_t mask;
	struct oa_platform platform;
} platforms[] = {
	{ 0x0a84, 0xaffc, { "BXT",     10, 16, 0, 3, 6 } },
	{ 0x3184, 0xfffe, { "GLK",     10, 16, 0, 3, 6 } },
	{ 0x0000, 0xf000, { "HSW",      5,  0, 0, 3, 7 } },
	{ 0x1600, 0xff00, { "BDW",     10, 25, 0, 3, 7 } },
	{ 0x2200, 0xff00, { "CHV",     10, 25, 0, 3, 7 } },
	{ 0x1900, 0xff00, { "SKL",     10, 16, 0, 3, 7 } },
	{ 0x5900, 0xff00, { "KBL",     10, 16, 0, 3, 7 } },
	{ 0x8700, 0xff00, { "KBL CFL", 10, 16, 0, 3, 7 } },
	{ 0x3e00, 0xff00, { "CFL",     10, 16, 0, 3, 7 } },
	{ 0x9b00, 0xff00, { "CFL",     10, 16, 0, 3, 7 } },
	{ 0x8a00, 0xff00, { "ICL",     10, 16, 0, 8, 7 } },
	{ 0x4500, 0xff00, { "EHL",     10, 16, 0, 8, 7 } },
	{ 0x4e00, 0xff00, { "EHL",     10, 16, 0, 8, 7 } },
	{ 0x4f00, 0xff00, { "ACM",     12,  0, 1, 8, 8 } },
	{ 0x5600, 0xff00, { "ACM",     12,  0, 1, 8, 8 } },
	{ 0x7d00, 0xff00, { "MTL",     12,  0, 1, 8, 8 } },
	{ 0xb600, 0xff00, { "MTL",     12,  0, 1, 8, 8 } },
	{ 0x6400, 0xff00, { "LNL",      0,  0, 0, 8, 8 } },
	{ 0xe200, 0xff00, { "BMG",      0,  0, 0, 8, 8 } },
	{ 0xb000, 0xff00, { "PTL",      0,  0, 0, 8, 10 } },
	{ 0xfd80, 0xfffe, { "PTL",      0,  0, 0, 8, 10 } },
	{ 0x0000, 0x0000, { "TGL RKL DG1 ADL", 10, 16, 0, 8, 7 } },
};
/* clang-format on */

const size_t oa_format_count = ARRAY_SIZE(oa_formats);

int oa_format_find(const struct oa_device *device, const char *name,
		   const struct oa_format **format)
{
	unsigned int id = name ? 0 : device->format_id;

	for (*format = oa_formats; *format < oa_formats + oa_format_count; ++*format) {
		if (name ? strcmp(name, (*format)->name) != 0 :
			   !id || id != (device->is_xe ? (*format)->xe_id : (*format)->id))
			continue;
		if (!(*format)->size)
			return fail(
				ENOTSUP,
				"the layout of OA format %s is not known\nRecord with the format that the metric set uses.",
				(*format)->name);
		return 0;
	}
	if (name)
		return fail(EINVAL,
			    "no OA format is called '%s'\nThe manual's page on oa lists them.",
			    name);
	return fail(ENOTSUP,
		    "OA format %u is not known\nIf it has a known layout, name that with --layout.",
		    id);
}

bool oa_format_has(const struct oa_format *format, unsigned int index)
{
	for (const struct oa_run *run = format->runs; run->count; run++)
		if (index - run->first < run->count)
			return true;
	return index == OA_TICKS || (index == OA_CLOCKS && format->header != OA_HEADER_HASWELL);
}

static bool is_pec(const struct oa_format *format)
{
	return !strncmp(format->name, "PEC", 3);
}

const char *oa_bank_name(const struct oa_format *format, unsigned int index)
{
	if (index >= OA_TICKS)
		return index == OA_TICKS ? "GPU_TIME" : "GPU_CLOCK";
	if (index >= OA_B)
		return index >= OA_C ? "C" : "B";
	return is_pec(format) ? "PEC" : "A";
}

unsigned int oa_index_in_bank(unsigned int index)
{
	if (index >= OA_TICKS)
		return 0;
	return index - (index >= OA_C ? OA_C : index >= OA_B ? OA_B : OA_A);
}

const char *oa_value_name(char out[16], const struct oa_format *format, unsigned int index)
{
	if (index >= OA_TICKS)
		snprintf(out, 16, index == OA_TICKS ? "ticks" : "clocks");
	else
		snprintf(out, 16, "%s%u", oa_bank_name(format, index), oa_index_in_bank(index));
	return out;
}

const struct oa_platform *oa_platform_of(unsigned int pci_id)
{
	size_t i = 0;

	while ((pci_id & platforms[i].mask) != platforms[i].id)
		i++;
	return &platforms[i].platform;
}

static bool bit_at(const uint8_t *bytes, size_t size, size_t offset, unsigned int bit)
{
	return offset + bit / 8 < size && bytes[offset + bit / 8] >> bit % 8 & 1;
}

bool oa_device_set_topology(struct oa_device *device, const void *topology, size_t size)
{
	struct drm_i915_query_topology_info info;
	const uint8_t *data = (const uint8_t *)topology + sizeof(info);

	if (size < sizeof(info))
		return false;
	memcpy(&info, topology, sizeof(info));
	size -= sizeof(info);
	if (info.max_slices > OA_SLICES_MAX || info.max_subslices > 64 ||
	    info.max_eus_per_subslice > 64 || info.eu_offset > size)
		return false;

	device->eus = device->slice_mask = 0;
	memset(device->subslice_masks, 0, sizeof(device->subslice_masks));
	for (size_t slice = 0; slice < info.max_slices; slice++) {
		if (!bit_at(data, size, 0, slice))
			continue;
		device->slice_mask |= 1u << slice;
		for (size_t sub = 0; sub < info.max_subslices; sub++) {
			if (!bit_at(data, size, info.subslice_offset + slice * info.subslice_stride,
				    sub))
				continue;
			device->subslice_masks[slice] |= 1ull << sub;
			for (unsigned int eu = 0; eu < info.max_eus_per_subslice; eu++)
				device->eus += bit_at(data, size,
						      info.eu_offset + (slice * info.max_subslices +
									sub) * info.eu_stride,
						      eu);
		}
	}
	device->has_topology = true;
	return true;
}
