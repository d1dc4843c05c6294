/* SPDX-License-Identifier: MIT */
/* Opens a GPU's live record stream: from the module or, failing that, converted from tracefs. */
#ifndef CAPTURE_LIVE_H
#define CAPTURE_LIVE_H

#include <sys/types.h>

#include "base/selection.h"
#include "device/gpu.h"

#define LIVE_DELAY_MAX_NS (250 * NS_PER_MS)

/* The second way to lose fewer events, for a stream that is the module's. */
#define OR_RAISE_RING_SIZE ", or raise /sys/module/i915_trace/parameters/ring_size"

struct live {
	int fd; /* each read gives whole records; the caller closes it */
	const struct live_ops *ops; /* NULL until it is open */
	pid_t helper; /* pid of the tracefs relay process, or 0 */
};

struct live_ops {
	const char *name;
	uint64_t delay_ns; /* the most that a record can arrive after its timestamp */
	bool (*stop)(const struct live *live); /* @stop and @finish are optional */
	void (*finish)(const struct live *live);
};

/* An empty @selection means the device's default events or, with tracefs, all available events. */
int live_open(struct live *live, const struct gpu *gpu, const struct selection *selection,
	      bool without_module);

/* Returns true if the stream will now drain and then reach EOF. The module's stream has no EOF. */
bool live_stop(const struct live *live);

/* Call after closing the descriptor. Waits until the tracefs instance, if any, is removed. */
void live_finish(const struct live *live);

#endif
