/* SPDX-License-Identifier: MIT */
/* The parts of xe's interface that we use. Debian 12 has no header for it. */
#ifndef DEVICE_XE_ABI_H
#define DEVICE_XE_ABI_H

#include <stdint.h>
#include <xf86drm.h>

#define XE_IOCTL(direction, number, type) DRM_##direction(DRM_COMMAND_BASE + (number), struct type)
#define XE_QUERY			  XE_IOCTL(IOWR, 0x00, xe_query)
#define XE_BUFFER_CREATE		  XE_IOCTL(IOWR, 0x01, xe_buffer_create)
#define XE_BUFFER_OFFSET		  XE_IOCTL(IOWR, 0x02, xe_buffer_offset)
#define XE_VM_CREATE			  XE_IOCTL(IOWR, 0x03, xe_vm_create)
#define XE_VM_BIND			  XE_IOCTL(IOW, 0x05, xe_vm_bind)
#define XE_QUEUE_CREATE			  XE_IOCTL(IOWR, 0x06, xe_queue_create)
#define XE_QUEUE_DESTROY		  XE_IOCTL(IOW, 0x07, xe_queue_destroy)
#define XE_EXEC				  XE_IOCTL(IOW, 0x09, xe_exec)
#define XE_WAIT_USER_FENCE		  XE_IOCTL(IOWR, 0x0a, xe_wait_user_fence)
#define XE_OBSERVATION			  XE_IOCTL(IOW, 0x0b, xe_observation)

/* A list of these is what an "extensions" member points to. */
struct xe_property {
	uint64_t next;
	uint32_t kind, pad;
	uint32_t name, pad2;
	uint64_t value;
	uint64_t reserved[2];
};

/* Its classes are numbered as i915's. */
struct xe_engine {
	uint16_t class, instance, gt, pad;
};

enum xe_query_kind {
	XE_QUERY_ENGINES = 0,
	XE_QUERY_CONFIG = 2,
	XE_QUERY_GTS = 3,
	XE_QUERY_TOPOLOGY = 5,
	XE_QUERY_CYCLES = 6,
	XE_QUERY_OA_UNITS = 8,
};

struct xe_query {
	uint64_t extensions;
	uint32_t kind, size;
	uint64_t data;
	uint64_t reserved[2];
};

struct xe_engines {
	uint32_t count, pad;
	struct {
		struct xe_engine engine;
		uint64_t reserved[3];
	} rows[];
};

struct xe_config {
	uint32_t count, pad;
	uint16_t pci_id;
	uint8_t revision;
};

/* The start of the list, up to what we read of the first GT. */
struct xe_gts {
	uint32_t count, pad;
	uint16_t type, tile, gt, pad2[3];
	uint32_t clock_hz;
	uint64_t near_regions, far_regions;
	uint16_t major_version;
};

enum xe_mask_kind {
	XE_MASK_GEOMETRY_SUBSLICES = 1,
	XE_MASK_COMPUTE_SUBSLICES = 2,
	XE_MASK_EUS = 4,
	XE_MASK_WIDE_EUS = 5,
};

struct xe_mask {
	uint16_t gt, kind;
	uint32_t size; /* of the mask, which follows */
};

struct xe_cycles {
	struct xe_engine engine;
	int32_t clock;
	uint32_t width;
	uint64_t ticks, cpu_ns, took_ns;
};

/* As struct xe_gts. */
struct xe_oa_units {
	uint64_t extensions;
	uint32_t count, pad;
	uint64_t unit_extensions;
	uint32_t id, type;
	uint64_t capabilities;
	uint64_t clock_hz;
};

#define XE_IN_SYSTEM_MEMORY 1
#define XE_WRITE_COMBINED   2

struct xe_buffer_create {
	uint64_t extensions, size;
	uint32_t regions, flags, vm, handle;
	uint16_t caching, pad[3];
	uint64_t reserved[2];
};

struct xe_buffer_offset {
	uint64_t extensions;
	uint32_t handle, flags;
	uint64_t offset;
	uint64_t reserved[2];
};

#define XE_VM_SCRATCH_PAGE (1 << 0)
#define XE_VM_RUNS_LONG	   (1 << 1)

struct xe_vm_create {
	uint64_t extensions;
	uint32_t flags, vm;
	uint64_t reserved[2];
};

enum xe_sync_kind {
	XE_SYNC_OBJECT = 0,
	XE_SYNC_USER_FENCE = 2,
};

struct xe_sync {
	uint64_t extensions;
	uint32_t kind, is_signalled;
	uint64_t handle_or_address, value;
	uint64_t reserved[2];
};

/* With no @handle, set @unmaps. */
struct xe_vm_bind {
	uint64_t extensions;
	uint32_t vm, queue, pad, count;
	uint64_t bind_extensions;
	uint32_t handle;
	uint16_t caching_index, pad2;
	uint64_t offset, size, address;
	uint32_t unmaps, flags, region, pad3;
	uint64_t bind_reserved[3];
	uint32_t pad4, sync_count;
	uint64_t syncs;
	uint64_t reserved[2];
};

struct xe_queue_create {
	uint64_t extensions;
	uint16_t width, placement_count;
	uint32_t vm, flags, queue;
	uint64_t placements;
	uint64_t reserved[2];
};

struct xe_queue_destroy {
	uint32_t queue, pad;
	uint64_t reserved[2];
};

struct xe_exec {
	uint64_t extensions;
	uint32_t queue, sync_count;
	uint64_t syncs, address;
	uint16_t batch_count, pad[3];
	uint64_t reserved[2];
};

struct xe_wait_user_fence {
	uint64_t extensions, address;
	uint16_t comparison, flags;
	uint32_t pad;
	uint64_t value, mask;
	int64_t timeout_ns;
	uint32_t queue, pad2;
	uint64_t reserved[2];
};

enum xe_observation_action {
	XE_OA_OPEN,
	XE_OA_ADD_CONFIG,
	XE_OA_REMOVE_CONFIG,
};

struct xe_observation {
	uint64_t extensions, kind, action, argument;
};

enum xe_oa_property {
	XE_OA_UNIT = 1,
	XE_OA_SAMPLE,
	XE_OA_CONFIG,
	XE_OA_FORMAT,
	XE_OA_EXPONENT,
};

struct xe_oa_config {
	uint64_t extensions;
	char uuid[36];
	uint32_t count;
	uint64_t pairs;
};

#define XE_OA_STATUS	      _IO('i', 3)
#define XE_OA_REPORT_LOST     (1 << 0)
#define XE_OA_BUFFER_OVERFLOW (1 << 1)

struct xe_oa_status {
	uint64_t extensions, status;
	uint64_t reserved[3];
};

#endif
