// SPDX-License-Identifier: GPL-2.0 OR MIT
/*
 * Object and request events from an unmodified i915, in debugfs:
 *
 *	cat /sys/kernel/debug/dri/0/i915_trace_pipe		watch
 *	cat /sys/kernel/debug/dri/0/i915_trace > capture	save, for i915-trace
 *	echo '-object_*' > /sys/kernel/debug/dri/0/i915_trace	choose events
 *	cat /sys/kernel/debug/dri/0/i915_trace_status
 *
 * Nothing is attached to the driver unless a reader wants it.
 */
#include <linux/module.h>
#include <linux/tracepoint.h>

#include "core/device.h"
#include "core/driver.h"
#include "core/main.h"
#include "core/probes.h"

DEFINE_MUTEX(i915_trace_lock);

static int __init i915_trace_init(void)
{
	int err;

	i915_trace_object_probes_init();

	err = i915_trace_driver_init();
	if (err)
		return err;

	err = i915_trace_devices_init();
	if (err)
		i915_trace_driver_exit();
	return err;
}
module_init(i915_trace_init);

/* An open file pins the module, so there are no readers and no hooks by now. */
static void __exit i915_trace_exit(void)
{
	i915_trace_devices_exit();
	i915_trace_driver_exit();
	tracepoint_synchronize_unregister();
}
module_exit(i915_trace_exit);

MODULE_DESCRIPTION("Object and request tracing for the i915 driver");
MODULE_LICENSE("Dual MIT/GPL");
