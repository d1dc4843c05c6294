/* SPDX-License-Identifier: GPL-2.0 OR MIT */
#ifndef I915_TRACE_MAIN_H
#define I915_TRACE_MAIN_H

#include <linux/mutex.h>

/*
 * Guards the lists of devices and readers, what each reader wants, the hooks
 * and the offsets. Probes never take it: they walk the lists under RCU-sched.
 *
 * It nests inside a device's lock, the kernel's list of tracepoint modules and
 * a debugfs open, so no debugfs file may be removed while it is held.
 */
extern struct mutex i915_trace_lock;

#endif
