/* SPDX-License-Identifier: MIT */
/* A client that marks out its batches with libi915span. */
#ifndef SIMGPU_WORKLOAD_FRAMES_H
#define SIMGPU_WORKLOAD_FRAMES_H

#include <i915_span.h>

#include "batch.h"

#define SPAN_ADDRESS (1ull << 40)

/*
 * Submits one batch as a frame, and waits for it. It has a blit on the copy engine,
 * and otherwise a render_pass of two draws, the second three times as long.
 */
void frame_run(struct batch *batch, struct i915_span_device *device, uint32_t context,
	       uint32_t microseconds);

#endif
