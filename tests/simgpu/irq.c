// SPDX-License-Identifier: MIT
/* From a generation's interrupt tree to the PCI function. */
#include "gpu.h"

/* An MSI is an edge: one is sent when the master line rises. */
void irq_update(struct gpu *gpu)
{
	bool raised = gpu->model->generation->is_interrupting(gpu);

	if (raised && !gpu->irq_raised)
		pci_interrupt(gpu);
	gpu->irq_raised = raised;
}

void irq_raise(struct engine *engine, uint32_t cause)
{
	engine->gpu->model->generation->post_irq(engine, cause);
	irq_update(engine->gpu);
}
