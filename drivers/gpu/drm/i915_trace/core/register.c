// SPDX-License-Identifier: GPL-2.0 OR MIT
/* The list of drivers, and the "offsets" parameter, which can be set before any is on it. */
#include <linux/module.h>

#include "hooks.h"
#include "offsets.h"
#include "reader.h"
#include "register.h"

/* The parameters' lock guards this, and changes to the list of drivers. */
static char offsets_text[I915_TRACE_OFFSETS_TEXT_MAX];

static int give_offsets(const struct i915_trace_driver *driver)
{
	int err = i915_trace_offsets_parse(driver, offsets_text, &driver->build->given);

	i915_trace_offsets_apply(driver);
	return err;
}

int i915_trace_driver_register(struct i915_trace_driver *driver)
{
	int err;

	kernel_param_lock(THIS_MODULE);
	mutex_lock(&i915_trace_lock);
	err = give_offsets(driver) ?: i915_trace_hooks_create(driver);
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
	struct i915_trace_driver *driver;
	struct i915_trace_given trial;
	int err = i915_trace_offsets_parse(NULL, text, &trial);

	i915_trace_for_each_driver(driver)
		err = err ?: i915_trace_offsets_parse(driver, text, &trial);
	if (err)
		return err;

	strscpy(offsets_text, text, sizeof(offsets_text));
	mutex_lock(&i915_trace_lock);
	i915_trace_for_each_driver(driver)
		give_offsets(driver);
	i915_trace_devices_forget_engines();
	i915_trace_readers_update();
	mutex_unlock(&i915_trace_lock);
	return 0;
}

static int print_given(const struct i915_trace_driver *driver, char *buffer, int length)
{
	const struct i915_trace_given *given = &driver->build->given;
	unsigned int i;

	if (given->build_id_size)
		length += scnprintf(buffer + length, PAGE_SIZE - length, "build_id:%*phN",
				    (int)given->build_id_size, given->build_id);
	for_each_set_bit(i, &given->known, driver->member_count)
		length += scnprintf(buffer + length, PAGE_SIZE - length, ",%s:%d",
				    driver->members[i], given->offsets[i]);
	for (i = 0; i < driver->target_count; i++)
		if (given->fingerprints[i])
			length += scnprintf(buffer + length, PAGE_SIZE - length, ",%s:%u",
					    driver->targets[i].name, given->fingerprints[i]);
	return length + scnprintf(buffer + length, PAGE_SIZE - length, "\n");
}

static int offsets_get(char *buffer, const struct kernel_param *kp)
{
	struct i915_trace_driver *driver;
	int length = 0;

	i915_trace_for_each_driver(driver)
		length = print_given(driver, buffer, length);
	return length;
}

static const struct kernel_param_ops offsets_ops = {
	.set = offsets_set,
	.get = offsets_get,
};
module_param_cb(offsets, &offsets_ops, NULL, 0600);
MODULE_PARM_DESC(offsets, "What the driver's BTF says, as \"i915-trace load\" gives it");
