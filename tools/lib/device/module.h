/* SPDX-License-Identifier: MIT */
/* Loading i915_trace.ko. */
#ifndef DEVICE_MODULE_H
#define DEVICE_MODULE_H

#include <stdbool.h>

#define MODULE_NEEDS_ROOT "loading the i915_trace module needs root\nRun this again with sudo."
#define MODULE_HOW_TO_BUILD \
	"Install i915-trace-dkms or, in the source tree: make module && sudo make install-module"

/* @folder is that of a kernel's modules. */
bool module_is_installed(const char *folder);

/* Loads i915 and then the module with @options, as far as they are not loaded yet. */
int module_load(const char *options);

/* Gives the loaded module the running driver's offsets. Failing is only worth a warning. */
void module_give_offsets(void);

#endif
