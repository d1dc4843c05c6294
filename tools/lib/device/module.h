/* SPDX-License-Identifier: MIT */
/* Loading i915_trace.ko. */
#ifndef DEVICE_MODULE_H
#define DEVICE_MODULE_H

#include "device/driver.h"

#define MODULE_NEEDS_ROOT "loading the i915_trace module needs root\nRun this again with sudo."
#define MODULE_HOW_TO_BUILD \
	"Install i915-trace-dkms or, in the source tree: make module && sudo make install-module"

/* @folder is a kernel's module directory, /lib/modules/RELEASE. */
bool module_is_installed(const char *folder);

/* Loads i915 unless it or xe is loaded, and then i915_trace with @options unless that is. */
int module_load(const char *options);

/* Does nothing if it is not loaded, or is in use. */
void module_unload(void);

/* Writes the running driver's offsets to the loaded module. A failure only prints a warning. */
void module_give_offsets(const struct driver *driver);

#endif
