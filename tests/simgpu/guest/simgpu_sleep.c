// SPDX-License-Identifier: GPL-2.0 OR MIT
/*
 * Lets a guest suspend its GPUs. Its files come through virtio devices that would not
 * survive a suspend, so this has the kernel leave all other PCI devices running.
 */
#include <linux/module.h>
#include <linux/pci.h>

static int __init simgpu_sleep_init(void)
{
	struct pci_dev *pdev = NULL;

	for_each_pci_dev(pdev)
		dev_pm_syscore_device(&pdev->dev, pdev->vendor != PCI_VENDOR_ID_INTEL);
	return 0;
}
module_init(simgpu_sleep_init);

MODULE_DESCRIPTION("Keeps all but the simulated GPUs awake through a suspend");
MODULE_LICENSE("Dual MIT/GPL");
