// SPDX-License-Identifier: GPL-2.0 OR MIT
/*
 * Object and request events from an unmodified i915 or xe, in debugfs:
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

#include "core/follow.h"
#include "core/register.h"
#include "drm/gem.h"
#include "i915/table.h"
#include "xe/table.h"

static int __init i915_trace_init(void)
{
	int err;

	i915_trace_gem_init();

	err = i915_trace_driver_register(&i915_trace_i915)	 ?:
		      i915_trace_driver_register(&i915_trace_xe) ?:
								   i915_trace_modules_init();
	if (err)
		goto err_drivers;
	err = i915_trace_bus_init();
	if (err)
		goto err_modules;
	return 0;

err_modules:
	i915_trace_modules_exit();
err_drivers:
	i915_trace_drivers_unregister();
	return err;
}
module_init(i915_trace_init);

/* An open file pins the module, so there are no readers and no hooks by now. */
static void __exit i915_trace_exit(void)
{
	i915_trace_bus_exit();
	i915_trace_modules_exit();
	tracepoint_synchronize_unregister();
	i915_trace_drivers_unregister();
}
module_exit(i915_trace_exit);

MODULE_DESCRIPTION("Object and request tracing for the i915 and xe drivers");
MODULE_LICENSE("Dual MIT/GPL");
