// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Nothing of ours pins a driver's module. */
#include <linux/module.h>
#include <linux/tracepoint.h>

#include "follow.h"
#include "hooks.h"
#include "offsets.h"

static void driver_changed(struct i915_trace_driver *driver, struct module *mod, bool present)
{
	mutex_lock(&i915_trace_lock);
	driver->build->module = mod;
	driver->build->lacks = driver->changed(present);
	i915_trace_hooks_find(driver, present);
	i915_trace_offsets_apply(driver);
	mutex_unlock(&i915_trace_lock);
}

static int module_event(struct notifier_block *nb, unsigned long state, void *data)
{
	struct module *mod = ((struct tp_module *)data)->mod;
	bool coming = state == MODULE_STATE_COMING;
	struct i915_trace_driver *driver;

	i915_trace_for_each_driver(driver)
		if (!driver->is_builtin && !strcmp(mod->name, driver->name))
			driver_changed(driver, coming ? mod : NULL, coming);
	return NOTIFY_DONE;
}

static struct notifier_block module_notifier = { .notifier_call = module_event };

/* The kernel replays the modules that are there already, as coming and as going. */
int i915_trace_modules_init(void)
{
	struct i915_trace_driver *driver;

	i915_trace_for_each_driver(driver)
		if (driver->is_builtin)
			driver_changed(driver, NULL, true);
	return register_tracepoint_module_notifier(&module_notifier);
}

void i915_trace_modules_exit(void)
{
	unregister_tracepoint_module_notifier(&module_notifier);
}
