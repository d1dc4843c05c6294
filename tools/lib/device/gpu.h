/* SPDX-License-Identifier: MIT */
/* Finds Intel GPUs in sysfs, and selects among them. */
#ifndef DEVICE_GPU_H
#define DEVICE_GPU_H

#include "device/driver.h"
#include "device/sysfs.h"

#define GPUS_MAX     64
#define VENDOR_INTEL 0x8086

struct gpu {
	unsigned int card;
	unsigned int vendor_id;
	unsigned int device_id;
	unsigned int subsystem; /* subsystem vendor << 16 | subsystem device */
	char address[32]; /* PCI address, such as 0000:00:02.0 */
	char driver[32];
	char pmu[48]; /* the PMU's name in /sys/bus/event_source/devices, or "" */
	bool simulated;
};

/* Lists the cards that i915 or xe drives, sorted by card number. */
size_t gpu_list(struct gpu gpus[GPUS_MAX]);

/* Lists the GPUs that match @which, or all if it is NULL. Fails if none matches. */
int gpu_select(const char *which, struct gpu gpus[GPUS_MAX]);

/* Finds the first GPU that matches @which, and prefers one that i915 drives. */
int gpu_find(const char *which, struct gpu *gpu);

const struct driver *gpu_driver(const struct gpu *gpu);
struct path gpu_folder(const struct gpu *gpu);
/* Lists the render nodes' sysfs directories. Free the result with globfree(). */
glob_t gpu_render_nodes(const struct gpu *gpu);
bool gpu_is_integrated(const struct gpu *gpu);
bool gpu_is_virtual_function(const struct gpu *gpu);
/* Whether the GPU is runtime-suspended. Unlike reading a sensor, this does not resume it. */
bool gpu_is_asleep(const struct gpu *gpu);

/*
 * @which is a card number, a device node, a PCI address, or one of
 * intel_gpu_top's filters. Moves the matches to the front, and returns how many.
 */
int gpu_filter(const char *which, struct gpu *gpus, size_t count);

#endif
