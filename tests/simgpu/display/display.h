/* SPDX-License-Identifier: MIT */
/* One screen, on pipe A, which shows nothing. No monitor answers, so the guest forces a connector on. */
#ifndef SIMGPU_DISPLAY_DISPLAY_H
#define SIMGPU_DISPLAY_DISPLAY_H

#include "../gpu.h"

#define AUX_TIMED_OUT (BIT(30) | BIT(28))

/* The memory, by which the driver plans the display's bandwidth: two channels of DDR4 at 1,600 MHz. */
#define MEMORY_KIND    0x120
#define MEMORY_SPEED   0x16160060
#define MEMORY_TIMINGS 0x340c

/* A register after a write of @value, if each of its @requests has a state bit just below. */
static inline uint32_t granted(uint32_t value, uint32_t requests)
{
	return (value & ~(requests >> 1)) | (value & requests) >> 1;
}

/* pipe.c */
void display_power_on(struct gpu *gpu);
void *display_run(void *gpu);
bool display_is_interrupting(struct gpu *gpu);
/* These return false for a register that is not the display's. */
bool display_read(struct gpu *gpu, uint32_t offset, uint32_t *value);
bool display_write(struct gpu *gpu, uint32_t offset, uint32_t value);

/* ports.c: the clocks, power wells and ports that the pipe needs, which are ready at once. */
void ports_power_on(struct gpu *gpu);
bool ports_write(struct gpu *gpu, uint32_t offset, uint32_t value);

/* ports_xe2.c */
void ports_xe2_power_on(struct gpu *gpu);
bool ports_xe2_write(struct gpu *gpu, uint32_t offset, uint32_t value);

#endif
