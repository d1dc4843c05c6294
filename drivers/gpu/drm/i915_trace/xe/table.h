/* SPDX-License-Identifier: GPL-2.0 OR MIT */
#ifndef I915_TRACE_XE_TABLE_H
#define I915_TRACE_XE_TABLE_H

#include "../core/driver.h"

extern struct i915_trace_driver i915_trace_xe;

#endif
