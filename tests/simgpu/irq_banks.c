// SPDX-License-Identifier: MIT
#include "irq_banks.h"

#include "display/display.h"

#define GT_INTR_DW(bank)	  (0x190018 + 4 * (bank))
#define INTR_IDENTITY(bank)	  (0x190060 + 4 * (bank))
#define IDENTITY_VALID		  BIT(31)
#define IDENTITY(class, instance) (IDENTITY_VALID | (instance) << 20 | (class) << 16)
#define IIR_SELECTOR(bank)	  (0x190070 + 4 * (bank))
#define GUC_INTR_MASK		  0x1900e8
#define GUC_SOURCE		  25 /* the media GT's is the one below */
#define MEDIA_GUC_INSTANCE	  16
#define IRQ_GUC_TO_HOST		  BIT(15)

static void post(struct gpu *gpu, const struct irq_source *irq, bool has_low_mask,
		 uint32_t identity, uint32_t cause)
{
	/* Two sources share each mask register. */
	cause &= ~(*gpu_reg(gpu, irq->mask) >> (has_low_mask ? 0 : 16));
	if (cause)
		gpu->irq_identities[irq->bank][irq->shift] |= identity | cause;
}

void irq_banks_post(struct engine *engine, uint32_t cause)
{
	const struct engine_info *info = engine->info;

	post(engine->gpu, &info->irq, info->irq.mask == BCS8_INTR_MASK,
	     IDENTITY(info->class, info->instance), cause);
}

void irq_banks_post_from_guc(struct gpu *gpu, unsigned int gt)
{
	post(gpu, &(struct irq_source){ 0, GUC_SOURCE - gt, .mask = GUC_INTR_MASK }, gt,
	     IDENTITY(CLASS_OTHER, gt * MEDIA_GUC_INSTANCE), IRQ_GUC_TO_HOST);
	irq_update(gpu);
}

static uint32_t pending_sources(struct gpu *gpu, unsigned int bank)
{
	uint32_t sources = 0;

	for (unsigned int i = 0; i < IRQ_BANK_SOURCES; i++)
		if (gpu->irq_identities[bank][i])
			sources |= BIT(i);
	return sources;
}

uint32_t irq_banks_pending(struct gpu *gpu)
{
	bool of_display = (*gpu_reg(gpu, DISPLAY_INT_CTL) & MASTER_IRQ_ENABLE) &&
			  display_is_interrupting(gpu);

	return (pending_sources(gpu, 0) ? BIT(0) : 0) | (pending_sources(gpu, 1) ? BIT(1) : 0) |
	       (of_display ? IRQ_OF_DISPLAY : 0);
}

uint32_t irq_banks_read(struct gpu *gpu, uint32_t offset)
{
	if (offset == GT_INTR_DW(0) || offset == GT_INTR_DW(1))
		return pending_sources(gpu, offset == GT_INTR_DW(1));
	return *gpu_reg(gpu, offset) | (offset == MASTER_IRQ ? irq_banks_pending(gpu) : 0);
}

/* Selecting a source moves its causes to the bank's identity register. */
static void select_source(struct gpu *gpu, unsigned int bank, uint32_t selector)
{
	uint32_t *identity = &gpu->irq_identities[bank][__builtin_ctz(selector)];

	*gpu_reg(gpu, INTR_IDENTITY(bank)) = *identity | IDENTITY_VALID;
	*identity = 0;
}

void irq_banks_write(struct gpu *gpu, uint32_t offset, uint32_t value)
{
	switch (offset) {
	case MASTER_IRQ:
		*gpu_reg(gpu, offset) = value & MASTER_IRQ_ENABLE;
		break;
	case IIR_SELECTOR(0):
	case IIR_SELECTOR(1):
		if (value)
			select_source(gpu, offset == IIR_SELECTOR(1), value);
		break;
	case INTR_IDENTITY(0):
	case INTR_IDENTITY(1):
		*gpu_reg(gpu, offset) = 0;
		break;
	default:
		*gpu_reg(gpu, offset) = value;
	}
}
