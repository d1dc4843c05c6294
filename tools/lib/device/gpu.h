/* SPDX-License-Identifier: MIT */
/* Finding GPUs. */
#ifndef DEVICE_GPU_H
#define DEVICE_GPU_H

#include "device/sysfs.h"

#define GPUS_MAX     64
#define VENDOR_INTEL 0x8086

struct gpu {
	unsigned int card;
	unsigned int vendor_id;
	unsigned int device_id;
	unsigned int subsystem; /* its vendor << 16 | its id */
	char address[32]; /* PCI, as 0000:00:02.0 */
	char driver[32];
	char pmu[48]; /* its name under event_source, or "" */
	bool simulated;
};

/* The cards that i915 or xe drives, by number. */
size_t gpu_list(struct gpu gpus[GPUS_MAX]);

/* As gpu_list(), but those that @which names, or all for NULL. None is an error. */
int gpu_select(const char *which, struct gpu gpus[GPUS_MAX]);

/* The first of those that i915 drives. */
int gpu_find(const char *which, struct gpu *gpu);

struct path gpu_folder(const struct gpu *gpu);
/* Their folders in sysfs. Free it with globfree(). */
glob_t gpu_render_nodes(const struct gpu *gpu);
bool gpu_is_integrated(const struct gpu *gpu);
bool gpu_is_virtual_function(const struct gpu *gpu);
/* Whether it is suspended. Reading its sensors would resume it, and asking this does not. */
bool gpu_is_asleep(const struct gpu *gpu);

/*
 * @which is a card number, a device node, a PCI address, or one of
 * intel_gpu_top's filters. Moves the matches to the front, and returns how many.
 */
int gpu_filter(const char *which, struct gpu *gpus, size_t count);

#endif
