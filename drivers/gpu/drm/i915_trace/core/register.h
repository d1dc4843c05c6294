/* SPDX-License-Identifier: GPL-2.0 OR MIT */
#ifndef I915_TRACE_REGISTER_H
#define I915_TRACE_REGISTER_H

#include "driver.h"

/* For the module's init, before anything is followed. */
int i915_trace_driver_register(struct i915_trace_driver *driver);
void i915_trace_drivers_unregister(void);

#endif
