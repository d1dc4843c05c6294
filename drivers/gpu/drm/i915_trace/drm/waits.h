/* SPDX-License-Identifier: GPL-2.0 OR MIT */
#ifndef I915_TRACE_WAITS_H
#define I915_TRACE_WAITS_H

#include "../core/driver.h"

extern const struct i915_trace_probe i915_trace_wait_probes[];

#endif
