/* SPDX-License-Identifier: MIT */
#ifndef RECORDING_FEED_HANG_H
#define RECORDING_FEED_HANG_H

#include "device/gpu.h"
#include "recording/writer.h"

struct hang_feed {
	int log_fd; /* negative if the log cannot be read */
	uint32_t state_check; /* of the start of the last error state, which has its time */
};

void hang_feed_open(struct hang_feed *feed);
/* Adds the driver's error state, and its lines in the kernel's log since the last call. */
void hang_feed_add(struct hang_feed *feed, struct recording *recording, const struct gpu *gpu);
void hang_feed_close(struct hang_feed *feed);

#endif
