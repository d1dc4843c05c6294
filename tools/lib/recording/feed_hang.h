/* SPDX-License-Identifier: MIT */
#ifndef RECORDING_FEED_HANG_H
#define RECORDING_FEED_HANG_H

#include "device/gpu.h"
#include "recording/writer.h"

/* Adds the driver's error state, and its lines in the kernel's log from @since_ns on. */
void hang_feed_add(struct recording *recording, const struct gpu *gpu, uint64_t since_ns);

#endif
