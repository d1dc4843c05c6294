/* SPDX-License-Identifier: MIT */
/* A GPU's stream of records: the module's or, failing that, one made from tracefs. */
#ifndef CAPTURE_LIVE_H
#define CAPTURE_LIVE_H

#include <sys/types.h>

#include "base/selection.h"
#include "device/gpu.h"

struct live {
	int fd; /* each read gives whole records; the caller closes it */
	pid_t relay; /* 0 with the module */
};

/* An empty @selection is the device's default, or all that tracefs has. */
int live_open(struct live *live, const struct gpu *gpu, const struct selection *selection,
	      bool without_module);

/* Returns true if the stream will now give what is left, and then end. The module's never ends. */
bool live_stop(const struct live *live);

/* After the descriptor is closed, waits until the system's tracing is as it was. */
void live_finish(const struct live *live);

#endif
