/* SPDX-License-Identifier: MIT */
/* The module's files for one GPU. Each of these loads the module if need be. */
#ifndef DEVICE_DEBUGFS_H
#define DEVICE_DEBUGFS_H

#include "base/selection.h"
#include "device/gpu.h"

#define DEBUGFS "/sys/kernel/debug"

enum event_state {
	EVENT_OFF,
	EVENT_ON,
	EVENT_UNAVAILABLE
};

/* Calls @visit with each event of the status file. @why is "" unless it is unavailable. */
int debugfs_list_events(const struct gpu *gpu,
			void (*visit)(void *context, const char *name, enum event_state state,
				      const char *why),
			void *context);

/* Whether the stream is there for us to read now. This alone loads nothing. */
bool debugfs_has_stream(const struct gpu *gpu);

/* Returns a descriptor for the stream. An empty @selection follows the device's default. */
int debugfs_open_stream(const struct gpu *gpu, const struct selection *selection);

int debugfs_change_default(const struct gpu *gpu, const struct selection *selection);

#endif
