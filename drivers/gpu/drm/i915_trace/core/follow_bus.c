// SPDX-License-Identifier: GPL-2.0 OR MIT
/*
 * Every addition and removal of a GPU holds the PCI device's lock, so DRM's
 * debugfs folder cannot go away under it.
 */
#include <drm/drm_device.h>
#include <drm/drm_file.h>
#include <linux/delay.h>
#include <linux/pci.h>
#include <linux/slab.h>

#include "files.h"
#include "follow.h"
#include "reader.h"

static bool exiting;

static bool is_intel_gpu(struct device *dev)
{
	struct pci_dev *pdev = to_pci_dev(dev);

	return pdev->vendor == PCI_VENDOR_ID_INTEL && pdev->class >> 16 == PCI_BASE_CLASS_DISPLAY;
}

/* The result stays valid for as long as the lock of @dev is held. */
static struct i915_trace_device *lookup(struct device *dev)
{
	struct i915_trace_device *device;

	rcu_read_lock();
	device = i915_trace_device_of_name(dev_name(dev));
	rcu_read_unlock();
	return device;
}

static struct i915_trace_driver *driver_of(const struct device *dev)
{
	struct i915_trace_driver *driver;

	i915_trace_for_each_driver(driver)
		if (dev->driver && !strcmp(dev->driver->name, driver->name))
			return driver;
	return NULL;
}

static void add(struct device *dev)
{
	/* The driver's data is its DRM device, or a structure that begins with it. */
	struct drm_device *drm = dev_get_drvdata(dev);
	struct pci_dev *pdev = to_pci_dev(dev);
	struct i915_trace_device *device;

	if (READ_ONCE(exiting) || !driver_of(dev) || !drm || lookup(dev))
		return;

	device = kzalloc(sizeof(*device), GFP_KERNEL);
	if (!device)
		return;

	kref_init(&device->ref);
	INIT_LIST_HEAD(&device->readers);
	device->driver = driver_of(dev);
	device->drm = drm;
	device->name = dev_name(dev);
	device->default_events = I915_TRACE_ALL_EVENTS;
	device->header = (struct i915_trace_event){
		.minor = drm->primary->index,
		.id = I915_TRACE_HEADER,
		.seqno = I915_TRACE_MAGIC,
		.ctx = pdev->device,
		.arg1 = I915_TRACE_VERSION,
		.arg2 = (u32)pdev->subsystem_vendor << 16 | pdev->subsystem_device,
	};

	mutex_lock(&i915_trace_lock);
	list_add_tail_rcu(&device->link, &i915_trace_devices);
	mutex_unlock(&i915_trace_lock);

	i915_trace_files_create(device, drm->primary->debugfs_root);
}

static void remove(struct device *dev)
{
	struct i915_trace_device *device = lookup(dev);

	if (!device)
		return;

	/* This waits for opens in progress, so no reader is added after it. */
	i915_trace_files_remove(device);

	mutex_lock(&i915_trace_lock);
	i915_trace_readers_end(device);
	mutex_unlock(&i915_trace_lock);

	i915_trace_device_put(device);
}

static int bus_event(struct notifier_block *nb, unsigned long action, void *dev)
{
	if (action == BUS_NOTIFY_BOUND_DRIVER && is_intel_gpu(dev))
		add(dev);
	else if (action == BUS_NOTIFY_UNBIND_DRIVER)
		remove(dev);
	return NOTIFY_DONE;
}

static struct notifier_block bus_notifier = { .notifier_call = bus_event };

static int add_or_remove(struct device *dev, void *unused)
{
	if (!is_intel_gpu(dev))
		return 0;

	device_lock(dev);
	if (READ_ONCE(exiting))
		remove(dev);
	else
		add(dev);
	device_unlock(dev);
	return 0;
}

int i915_trace_bus_init(void)
{
	int err = bus_register_notifier(&pci_bus_type, &bus_notifier);

	if (!err)
		bus_for_each_dev(&pci_bus_type, NULL, NULL, add_or_remove);
	return err;
}

/* The notifier goes last, because a device may be unbound before the walk reaches it. */
void i915_trace_bus_exit(void)
{
	WRITE_ONCE(exiting, true);
	bus_for_each_dev(&pci_bus_type, NULL, NULL, add_or_remove);

	/* One that is being unplugged leaves the bus first, and is unbound just after. */
	while (!list_empty(&i915_trace_devices))
		msleep(20);
	bus_unregister_notifier(&pci_bus_type, &bus_notifier);
}
