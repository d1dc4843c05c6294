/* SPDX-License-Identifier: MIT */
/* The module's debugfs files for one GPU. Each function loads the module, unless noted. */
#ifndef DEVICE_DEBUGFS_H
#define DEVICE_DEBUGFS_H

#include "base/event.h"
#include "base/selection.h"
#include "device/gpu.h"

#define DEBUGFS "/sys/kernel/debug"

enum event_state {
	EVENT_OFF,
	EVENT_ON,
	EVENT_UNAVAILABLE,
	EVENT_ABSENT /* the driver has nothing like it */
};

/* @why is "" unless the event is unavailable or absent. */
typedef void event_visitor(void *context, const char *name, enum event_state state,
			   const char *why);

int debugfs_list_events(const struct gpu *gpu, event_visitor *visit, void *context);

#define REASON_SIZE 160

struct unavailable {
	uint64_t events;
	char reasons[EVENT_ID_LIMIT][REASON_SIZE];
};

/* Lists the events that the module cannot trace, if it is loaded and has offsets. Loads nothing. */
void debugfs_find_unavailable(const struct gpu *gpu, struct unavailable *unavailable);

/* Whether the stream file exists and we may open it. Does not load the module. */
bool debugfs_has_stream(const struct gpu *gpu);

/* Returns a descriptor for the stream. An empty @selection follows the device's default. */
int debugfs_open_stream(const struct gpu *gpu, const struct selection *selection);

/* Returns a descriptor for a new inventory of buffers. With @may_load false, it loads nothing. */
int debugfs_open_buffers(const struct gpu *gpu, bool may_load);

int debugfs_change_default(const struct gpu *gpu, const struct selection *selection);

#endif
