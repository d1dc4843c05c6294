/* SPDX-License-Identifier: MIT */
/* Loading i915_trace.ko. */
#ifndef DEVICE_MODULE_H
#define DEVICE_MODULE_H

/* Loads i915 and then the module with @options, as far as they are not loaded yet. */
int module_load(const char *options);

/* Gives the loaded module the running driver's offsets. Failing is only worth a warning. */
void module_give_offsets(void);

#endif
