/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/*
 * Where the members of a driver's private structures are, and whether each probe's
 * target is as we know it. Userspace reads both from the driver's BTF, and they are
 * used only with the build that they name.
 */
#ifndef I915_TRACE_OFFSETS_H
#define I915_TRACE_OFFSETS_H

#include "driver.h"

#define I915_TRACE_OFFSETS_TEXT_MAX 4096

struct seq_file;

int i915_trace_offsets_parse(const struct i915_trace_driver *driver, const char *text,
			     struct i915_trace_given *given);

/* These need i915_trace_lock. */
void i915_trace_offsets_apply(const struct i915_trace_driver *driver);
void i915_trace_offsets_show(const struct i915_trace_driver *driver, struct seq_file *m);
bool i915_trace_offsets_known(const struct i915_trace_driver *driver, unsigned long members);
void i915_trace_offsets_explain(const struct i915_trace_driver *driver, unsigned long members,
				struct seq_file *m);

#endif
