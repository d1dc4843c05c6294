/* SPDX-License-Identifier: MIT */
/* A DRM descriptor's /proc/PID/fdinfo, from i915 or xe. */
#ifndef MONITOR_FDINFO_H
#define MONITOR_FDINFO_H

#include "monitor/sample.h"

struct fdinfo {
	char address[32];
	uint64_t client_id;
	struct engine_use {
		bool known;
		uint64_t busy; /* ns from i915, cycles from xe */
		uint64_t total_cycles; /* 0 from i915 */
		uint64_t capacity;
	} classes[ENGINE_CLASSES];
	struct memory memory;
};

/* Modifies @text. Returns false if it is not a DRM client's fdinfo. */
bool fdinfo_parse(char *text, struct fdinfo *fdinfo);

#endif
