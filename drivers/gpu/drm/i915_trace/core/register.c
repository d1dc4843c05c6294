// SPDX-License-Identifier: GPL-2.0 OR MIT
/* The list of drivers, and each one's parameter of offsets, which can be set before it is on that. */
#include "register.h"

#include "hooks.h"
#include "offsets.h"
#include "reader.h"

/* The parameters' lock keeps these two apart from offsets_set(). */
int i915_trace_driver_register(struct i915_trace_driver *driver)
{
	int err;

	kernel_param_lock(THIS_MODULE);
	mutex_lock(&i915_trace_lock);
	i915_trace_offsets_apply(driver);
	err = i915_trace_hooks_create(driver);
	if (!err)
		list_add_tail(&driver->link, &i915_trace_drivers);
	mutex_unlock(&i915_trace_lock);
	kernel_param_unlock(THIS_MODULE);
	return err;
}

void i915_trace_drivers_unregister(void)
{
	struct i915_trace_driver *driver;

	kernel_param_lock(THIS_MODULE);
	i915_trace_readers_exit();
	i915_trace_for_each_driver(driver)
		i915_trace_hooks_destroy(driver);
	INIT_LIST_HEAD(&i915_trace_drivers);
	kernel_param_unlock(THIS_MODULE);
}

static int offsets_set(const char *text, const struct kernel_param *kp)
{
	const struct i915_trace_driver *driver = kp->arg;
	struct i915_trace_given given;
	int err = i915_trace_offsets_parse(driver, text, &given);

	if (err)
		return err;

	mutex_lock(&i915_trace_lock);
	driver->build->given = given;
	if (driver->hooks) {
		i915_trace_offsets_apply(driver);
		i915_trace_devices_forget_engines();
		i915_trace_readers_update();
	}
	mutex_unlock(&i915_trace_lock);
	return 0;
}

static int offsets_get(char *buffer, const struct kernel_param *kp)
{
	const struct i915_trace_driver *driver = kp->arg;
	const struct i915_trace_given *given = &driver->build->given;
	unsigned int i;
	int length = 0;

	if (given->build_id_size)
		length = scnprintf(buffer, PAGE_SIZE, "build_id:%*phN", (int)given->build_id_size,
				   given->build_id);
	for_each_set_bit(i, &given->known, driver->member_count)
		length += scnprintf(buffer + length, PAGE_SIZE - length, ",%s:%d",
				    driver->members[i], given->offsets[i]);
	for (i = 0; i < driver->target_count; i++)
		if (given->fingerprints[i])
			length += scnprintf(buffer + length, PAGE_SIZE - length, ",%s:%u",
					    driver->targets[i].name, given->fingerprints[i]);
	return length + scnprintf(buffer + length, PAGE_SIZE - length, "\n");
}

const struct kernel_param_ops i915_trace_offsets_ops = {
	.set = offsets_set,
	.get = offsets_get,
};
