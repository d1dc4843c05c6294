// SPDX-License-Identifier: MIT
/* Alder Lake-P: its engines, its interrupt tree, and the registers that load and ring the GuC. */
#include "guc/guc.h"

#define MASTER_IRQ		  0x190010
#define GT_INTR_DW(bank)	  (0x190018 + 4 * (bank))
#define INTR_IDENTITY(bank)	  (0x190060 + 4 * (bank))
#define IDENTITY_VALID		  BIT(31)
#define IDENTITY(class, instance) (IDENTITY_VALID | (instance) << 20 | (class) << 16)
#define IIR_SELECTOR(bank)	  (0x190070 + 4 * (bank))
#define RCS0_INTR_MASK		  0x190090
#define BCS0_INTR_MASK		  0x1900a0
#define VCS0_INTR_MASK		  0x1900a8
#define VCS2_INTR_MASK		  0x1900ac
#define VECS0_INTR_MASK		  0x1900d0
#define GUC_INTR_MASK		  0x1900e8
#define INTR_MASK_SHIFT		  16 /* each of those registers is shared, and ours is the upper half */
#define CLASS_OTHER		  4
#define IRQ_GUC_TO_HOST		  BIT(15)
#define DE_PIPE_D		  3
#define DE_HPD_IIR		  0x44478
#define GU_MISC_IIR		  0x444f8

#define FORCEWAKE_VIDEO_FIRST	 0xa540
#define FORCEWAKE_VIDEO_LAST	 0xa56c
#define FORCEWAKE_ACK_VIDEO	 0xd50
#define GDRST_BLT		 BIT(2)
#define GDRST_GUC		 BIT(3)
#define GDRST_MEDIA(instance)	 BIT(5 + (instance))
#define GDRST_VECS		 BIT(13)
#define TLB_INVALIDATE_FIRST	 0xced8
#define TLB_INVALIDATE_LAST	 0xceec
#define RPM_CONFIG0		 0xd00
#define CRYSTAL_19_2_MHZ	 (1 << 3)
#define CRYSTAL_UNDIVIDED	 (3 << 1)
#define PM_TIMESTAMP		 0xa500
#define PM_TIMESTAMP_UDW	 0xa504
#define RPSTAT1			 0x1381b4
#define RPSTAT1_SHIFT		 11
#define FREQ_INFO		 0x145ef0
#define FREQ_INFO_EFFICIENT(mhz) ((mhz) / 50 << 8)

#define SLICE_ENABLE	    0x9138
#define SUBSLICE_ENABLE	    0x913c
#define SIX_DUAL_SUBSLICES  0x3f
#define VIDEO_DISABLE	    0x9140
#define ALL_VIDEO_ENGINES   0xf00ff
#define FUSE_VCS(instance)  BIT(instance)
#define FUSE_VECS(instance) BIT(16 + (instance))

#define DFSM_NO_PIPE_D BIT(22)
#define DBUF_CTL_S1    0x44fe8
#define DBUF_CTL_S2    0x44300
#define DBUF_CTL_S3    0x44304
#define DE_PLL_ENABLE  0x46070

#define GUC_PARAMETERS	 0xc184
#define GUC_WOPCM_SIZE	 0xc050
#define GUC_WOPCM_OFFSET 0xc340
#define WOPCM_LOCKED	 BIT(0)
#define GUC_DMA_CTRL	 0xc314
#define DMA_START	 BIT(0)
#define DMA_OF_GUC	 BIT(4)
#define GUC_DOORBELL	 0x1901f0
#define GUC_MAILBOX	 0x190240

/* The fuses leave the second video engine as instance 2, and the driver calls it vcs1. */
static const struct engine_info engines[] = {
	{ "rcs0", 0x002000, CLASS_RENDER, .irq = { 0, 0, .mask = RCS0_INTR_MASK }, GDRST_RENDER },
	{ "bcs0", 0x022000, CLASS_COPY, .irq = { 0, 15, .mask = BCS0_INTR_MASK }, GDRST_BLT },
	{ "vcs0", 0x1c0000, CLASS_VIDEO, .irq = { 1, 0, .mask = VCS0_INTR_MASK }, GDRST_MEDIA(0) },
	{ "vecs0", 0x1c8000, CLASS_ENHANCE, .irq = { 1, 31, .mask = VECS0_INTR_MASK }, GDRST_VECS },
	{ "vcs1", 0x1d0000, CLASS_VIDEO, .instance = 2, .logical_instance = 1,
	  .irq = { 1, 2, .mask = VCS2_INTR_MASK }, GDRST_MEDIA(2) },
};

static const struct irq_source guc_irq = { 0, 25, .mask = GUC_INTR_MASK };

static void post(struct gpu *gpu, const struct irq_source *irq, uint32_t identity, uint32_t cause)
{
	cause &= ~(*gpu_reg(gpu, irq->mask) >> INTR_MASK_SHIFT);
	if (!cause)
		return;
	gpu->irq_identities[irq->bank][irq->shift] |= identity | cause;
}

static void post_irq(struct engine *engine, uint32_t cause)
{
	const struct engine_info *info = engine->info;

	post(engine->gpu, &info->irq, IDENTITY(info->class, info->instance), cause);
}

static void interrupt_from_guc(struct gpu *gpu)
{
	post(gpu, &guc_irq, IDENTITY(CLASS_OTHER, 0), IRQ_GUC_TO_HOST);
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

static uint32_t pending_banks(struct gpu *gpu)
{
	return (pending_sources(gpu, 0) ? BIT(0) : 0) | (pending_sources(gpu, 1) ? BIT(1) : 0);
}

static bool is_interrupting(struct gpu *gpu)
{
	return (*gpu_reg(gpu, MASTER_IRQ) & MASTER_IRQ_ENABLE) && pending_banks(gpu);
}

/* Selecting a source moves its causes to the bank's identity register. */
static void select_source(struct gpu *gpu, unsigned int bank, uint32_t selector)
{
	uint32_t *identity = &gpu->irq_identities[bank][__builtin_ctz(selector)];

	*gpu_reg(gpu, INTR_IDENTITY(bank)) = *identity | IDENTITY_VALID;
	*identity = 0;
}

static void power_on(struct gpu *gpu)
{
	*gpu_reg(gpu, RPM_CONFIG0) = CRYSTAL_19_2_MHZ | CRYSTAL_UNDIVIDED;
	*gpu_reg(gpu, FREQ_INFO) = FREQ_INFO_EFFICIENT(EFFICIENT_MHZ);
	*gpu_reg(gpu, SLICE_ENABLE) = BIT(0);
	*gpu_reg(gpu, SUBSLICE_ENABLE) = SIX_DUAL_SUBSLICES;
	*gpu_reg(gpu, VIDEO_DISABLE) = ALL_VIDEO_ENGINES &
				       ~(FUSE_VCS(0) | FUSE_VCS(2) | FUSE_VECS(0));
	*gpu_reg(gpu, DFSM) |= DFSM_NO_PIPE_D;
	*gpu_reg(gpu, DISPLAY_FUSE_STATUS) = ~0u;
	gpu->guc = guc_create(gpu, interrupt_from_guc);
}

static uint32_t read_register(struct gpu *gpu, uint32_t offset)
{
	switch (offset) {
	case MASTER_IRQ:
		return *gpu_reg(gpu, offset) | pending_banks(gpu);
	case GT_INTR_DW(0):
	case GT_INTR_DW(1):
		return pending_sources(gpu, offset == GT_INTR_DW(1));
	case PM_TIMESTAMP:
		return clock_ticks();
	case PM_TIMESTAMP_UDW:
		return clock_ticks() >> 32;
	case RPSTAT1:
		return registers_frequency(gpu) << RPSTAT1_SHIFT;
	default:
		return *gpu_reg(gpu, offset);
	}
}

static void write_register(struct gpu *gpu, uint32_t offset, uint32_t value)
{
	uint32_t *reg = gpu_reg(gpu, offset);

	switch (offset) {
	case MASTER_IRQ:
		*reg = value & MASTER_IRQ_ENABLE;
		break;
	case IIR_SELECTOR(0):
	case IIR_SELECTOR(1):
		if (value)
			select_source(gpu, offset == IIR_SELECTOR(1), value);
		break;
	case INTR_IDENTITY(0):
	case INTR_IDENTITY(1):
	case DE_PIPE_IIR(DE_PIPE_D):
	case DE_HPD_IIR:
	case GU_MISC_IIR:
	case TLB_INVALIDATE_FIRST ... TLB_INVALIDATE_LAST:
		*reg = 0;
		break;
	case FORCEWAKE_VIDEO_FIRST ... FORCEWAKE_VIDEO_LAST:
		write_masked(gpu_reg(gpu, FORCEWAKE_ACK_VIDEO + offset - FORCEWAKE_VIDEO_FIRST),
			     value);
		break;
	case DBUF_CTL_S1:
	case DBUF_CTL_S2:
	case DBUF_CTL_S3:
	case DE_PLL_ENABLE:
		write_power_request(reg, value);
		break;
	case GDRST:
		if (value & (GDRST_FULL | GDRST_GUC))
			guc_reset(gpu->guc);
		break;
	case GUC_WOPCM_SIZE:
	case GUC_WOPCM_OFFSET:
		*reg = value | WOPCM_LOCKED;
		break;
	case GUC_DMA_CTRL: /* the copy ends at once, and none of the firmware's code is run */
		if ((value & value >> 16 & (DMA_START | DMA_OF_GUC)) == (DMA_START | DMA_OF_GUC))
			guc_boot(gpu->guc, gpu_reg(gpu, GUC_PARAMETERS));
		break;
	case GUC_DOORBELL:
		guc_ring(gpu->guc, gpu_reg(gpu, GUC_MAILBOX));
		break;
	default:
		*reg = value;
	}
}

const struct generation gen12 = {
	.engines = engines,
	.timestamp_khz = 19200,
	.has_gen12_commands = true,
	.oa = { .timer = 0x2b28,
		.control = 0xdaf4,
		.status = 0xdafc,
		.head = 0xdb00,
		.tail = 0xdb04,
		.buffer = 0xdb08 },
	.power_on = power_on,
	.read = read_register,
	.write = write_register,
	.post_irq = post_irq,
	.is_interrupting = is_interrupting,
};
