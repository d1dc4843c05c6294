// SPDX-License-Identifier: GPL-2.0 OR MIT
/*
 * Lets a guest have several integrated GPUs, as no real machine does. Newer
 * kernels call the PMU of each one "i915", so the second would clash. This names
 * all but the first by their addresses, as older kernels do themselves.
 */
#include <linux/kprobes.h>
#include <linux/module.h>
#include <linux/pci.h>

#define FIRST_SLOT 2
#define SLOTS	   32

/* A PMU keeps the name that it was given, so this module cannot be unloaded. */
static char names[SLOTS][sizeof("i915_0000_00_00.0")];

/* Devices are probed one at a time. */
static unsigned int probing;

static int bus_event(struct notifier_block *nb, unsigned long action, void *dev)
{
	if (action == BUS_NOTIFY_BIND_DRIVER)
		probing = PCI_SLOT(to_pci_dev((struct device *)dev)->devfn);
	return NOTIFY_DONE;
}

static int on_pmu_register(struct kprobe *kp, struct pt_regs *regs)
{
	if (probing != FIRST_SLOT && !strcmp((const char *)regs->si, "i915")) {
		snprintf(names[probing], sizeof(*names), "i915_0000_00_%02x.0", probing);
		regs->si = (unsigned long)names[probing];
	}
	return 0;
}

static struct notifier_block bus_notifier = { .notifier_call = bus_event };
static struct kprobe probe = { .symbol_name = "perf_pmu_register", .pre_handler = on_pmu_register };

static int __init simgpu_pmu_init(void)
{
	int err = register_kprobe(&probe);

	if (err)
		return err;

	err = bus_register_notifier(&pci_bus_type, &bus_notifier);
	if (err)
		unregister_kprobe(&probe);
	return err;
}
module_init(simgpu_pmu_init);

MODULE_DESCRIPTION("Gives each simulated GPU's PMU a name of its own");
MODULE_LICENSE("Dual MIT/GPL");
