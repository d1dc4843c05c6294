/* SPDX-License-Identifier: MIT */
/* The workloads of "doctor --check", and what they find out about themselves without our events. */
#ifndef CHECK_TRIAL_H
#define CHECK_TRIAL_H

#include "device/gpu.h"

#define TRIAL_SCREENS 4
#define TRIAL_VBLANKS 60

/* It has no pointers, so that it can be shared between processes. Any double may be NaN. */
struct trial {
	uint32_t pid;

	/* The batches and their waits fall between these. */
	uint64_t from_ns;
	uint64_t to_ns;
	uint64_t batches;
	uint64_t queued_ns; /* for which some batch had been submitted and had not ended */
	uint64_t waited_ns;
	double traced_batches; /* the kernel's own count, through perf */
	double fdinfo_busy_ns;
	double pmu_busy_ns; /* of the whole render engine */

	uint64_t buffers_from_ns;
	uint64_t buffers_to_ns;
	uint64_t buffers;
	uint64_t buffer_bytes;
	double inventory_bytes; /* what they added to our row in "memory" */

	struct trial_vblank {
		uint32_t screen;
		uint32_t number;
		uint64_t time_us;
	} vblanks[TRIAL_SCREENS * TRIAL_VBLANKS];
	unsigned int vblank_count;
	struct trial_screen {
		uint64_t from_ns;
		uint64_t to_ns;
	} screens[TRIAL_SCREENS];
	unsigned int frames; /* times that a screen had another framebuffer than a vblank before */
};

/* Run it in a process of its own, while recording. It gives up if @is_interrupted() says so. */
int trial_run(struct trial *trial, const struct gpu *gpu, bool without_module,
	      bool (*is_interrupted)(void));

#endif
