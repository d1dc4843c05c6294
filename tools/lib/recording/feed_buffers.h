/* SPDX-License-Identifier: MIT */
/* Adds inventories of buffers to a recording: all of the first, and of the others what events did not tell. */
#ifndef RECORDING_FEED_BUFFERS_H
#define RECORDING_FEED_BUFFERS_H

#include "base/event.h"
#include "device/gpu.h"
#include "recording/feed_lineage.h"

/* Set the first two members, and zero the others. With no @gpu, it does nothing. */
struct buffer_feed {
	const struct gpu *gpu;
	struct lineage_feed *lineage;

	uint64_t due_ns;
	uint64_t inventories;
	struct told_buffer *told; /* what a reader will know of each buffer by now */
};

/* Takes each event that is added to the recording. */
void buffer_feed_see(struct buffer_feed *feed, const struct event *event);
/* Takes an inventory if one is due. Call it straight after reading events. */
void buffer_feed_read(struct buffer_feed *feed, bool is_last);
void buffer_feed_free(struct buffer_feed *feed);

#endif
