/* SPDX-License-Identifier: MIT */
/* Turns a tracefs instance's events into the module's records. */
#ifndef CAPTURE_TRACEFS_RELAY_H
#define CAPTURE_TRACEFS_RELAY_H

#include "capture/tracefs/instance.h"
#include "device/gpu.h"

/* Sends @gpu's records to the socket @fd, until the peer shuts it down or closes it. */
void relay_run(struct instance *instance, const struct gpu *gpu, int fd);

#endif
