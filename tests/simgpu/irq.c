// SPDX-License-Identifier: MIT
/* The interrupt tree: engine causes, through the GT banks, to the master register. */
#include "gpu.h"

uint32_t irq_pending(struct gpu *gpu)
{
	uint32_t master = 0;

	for_each_engine(engine, gpu) {
		const struct engine_info *info = engine->info;
		uint32_t bank = *gpu_reg(gpu, GT_IIR(info->irq_bank)) &
				*gpu_reg(gpu, GT_IER(info->irq_bank));

		if (bank >> info->irq_shift & IRQ_ENGINE_MASK)
			master |= info->master_irq;
	}
	return master;
}

/* An MSI is an edge: one is sent when the master line rises. */
void irq_update(struct gpu *gpu)
{
	bool raised = (*gpu_reg(gpu, MASTER_IRQ) & MASTER_IRQ_ENABLE) && irq_pending(gpu);

	if (raised && !gpu->irq_raised)
		pci_interrupt(gpu);
	gpu->irq_raised = raised;
}

void irq_raise(struct engine *engine, uint32_t cause)
{
	const struct engine_info *info = engine->info;

	*gpu_reg(engine->gpu, GT_IIR(info->irq_bank)) |= cause << info->irq_shift &
							 ~*engine_reg(engine, RING_IMR);
	irq_update(engine->gpu);
}
