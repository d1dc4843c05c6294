/* SPDX-License-Identifier: MIT */
/* A GPU's stream of records: the module's or, failing that, one made from tracefs. */
#ifndef CAPTURE_LIVE_H
#define CAPTURE_LIVE_H

#include <sys/types.h>

#include "base/selection.h"
#include "device/gpu.h"

#define LIVE_DELAY_MAX_NS (250 * NS_PER_MS)

struct live {
	int fd; /* each read gives whole records; the caller closes it */
	const struct live_ops *ops; /* NULL until it is open */
	pid_t helper; /* a child of ours that makes the records, or 0 */
};

struct live_ops {
	const char *name;
	uint64_t delay_ns; /* how much later than their times its records may come */
	bool (*stop)(const struct live *live); /* optional, as is the next */
	void (*finish)(const struct live *live);
};

/* An empty @selection is the device's default, or all that tracefs has. */
int live_open(struct live *live, const struct gpu *gpu, const struct selection *selection,
	      bool without_module);

/* Returns true if the stream will now give what is left, and then end. The module's never ends. */
bool live_stop(const struct live *live);

/* After the descriptor is closed, waits until the system's tracing is as it was. */
void live_finish(const struct live *live);

#endif
