/* SPDX-License-Identifier: MIT */
/* Turns a tracefs instance's events into the module's records. */
#ifndef SOURCE_RELAY_H
#define SOURCE_RELAY_H

#include "device/gpu.h"
#include "source/instance.h"

/* Sends @gpu's to the socket @fd, until its other end is shut down or closed. */
void relay_run(struct instance *instance, const struct gpu *gpu, int fd);

#endif
