/* SPDX-License-Identifier: GPL-2.0 OR MIT */
#ifndef I915_TRACE_INVENTORY_FILE_H
#define I915_TRACE_INVENTORY_FILE_H

#include <linux/fs.h>

extern const struct file_operations i915_trace_inventory_fops;

#endif
