/* SPDX-License-Identifier: GPL-2.0 OR MIT */
#ifndef I915_TRACE_FILES_H
#define I915_TRACE_FILES_H

struct dentry;
struct i915_trace_device;

void i915_trace_files_create(struct i915_trace_device *device, struct dentry *parent);
void i915_trace_files_remove(struct i915_trace_device *device);

#endif
