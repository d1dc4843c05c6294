/* SPDX-License-Identifier: GPL-2.0 OR MIT */
#ifndef I915_TRACE_REGISTER_H
#define I915_TRACE_REGISTER_H

#include <linux/module.h>

#include "driver.h"

/* For a module parameter whose argument is a driver. */
extern const struct kernel_param_ops i915_trace_offsets_ops;

/* Only as this module is loaded and unloaded. */
int i915_trace_driver_register(struct i915_trace_driver *driver);
void i915_trace_drivers_unregister(void);

#endif
