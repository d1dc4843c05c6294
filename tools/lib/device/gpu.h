/* SPDX-License-Identifier: MIT */
/* Finding a GPU. */
#ifndef DEVICE_GPU_H
#define DEVICE_GPU_H

#include <stdbool.h>

struct gpu {
	unsigned int card;
	char address[32]; /* PCI, as 0000:00:02.0 */
	char driver[32];
};

/* @which is a card number, a device node or a PCI address; NULL takes i915's lowest card. */
int gpu_find(const char *which, struct gpu *gpu);

#endif
