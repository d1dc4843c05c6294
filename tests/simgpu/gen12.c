// SPDX-License-Identifier: MIT
/* Alder Lake-P: its engines, its fuses, and the registers that load and ring the GuC. */
#include "display/display.h"
#include "guc/guc.h"
#include "irq_banks.h"

#define DE_PIPE_D   3
#define DE_HPD_IIR  0x44478
#define GU_MISC_IIR 0x444f8

#define FORCEWAKE_VIDEO_FIRST	 0xa540
#define FORCEWAKE_VIDEO_LAST	 0xa56c
#define FORCEWAKE_ACK_VIDEO	 0xd50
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

#define FUSE2		    0x9120
#define PRODUCTION_PART	    BIT(2)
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

#define GUC_PARAMETERS	   0xc184
#define GUC_WOPCM_SIZE	   0xc050
#define GUC_WOPCM_OFFSET   0xc340
#define WOPCM_LOCKED	   BIT(0)
#define GUC_DMA_CTRL	   0xc314
#define DMA_START	   BIT(0)
#define DMA_OF_GUC	   BIT(4)
#define GUC_TLB_INVALIDATE 0xcf7c
#define GUC_DOORBELL	   0x1901f0
#define GUC_MAILBOX	   0x190240

/* The fuses leave the second video engine as instance 2, and the driver calls it vcs1. */
static const struct engine_info engines[] = {
	{ "rcs0", 0x002000, CLASS_RENDER, .irq = { 0, 0, .mask = RCS0_INTR_MASK }, GDRST_RENDER },
	{ "bcs0", 0x022000, CLASS_COPY, .irq = { 0, 15, .mask = BCS0_INTR_MASK }, GEN11_GDRST_BLT },
	{ "vcs0", 0x1c0000, CLASS_VIDEO, .irq = { 1, 0, .mask = VCS0_INTR_MASK },
	  GEN11_GDRST_MEDIA(0) },
	{ "vecs0", 0x1c8000, CLASS_ENHANCE, .irq = { 1, 31, .mask = VECS0_INTR_MASK },
	  GEN11_GDRST_VECS },
	{ "vcs1", 0x1d0000, CLASS_VIDEO, .instance = 2, .logical_instance = 1,
	  .irq = { 1, 2, .mask = VCS2_INTR_MASK }, GEN11_GDRST_MEDIA(2) },
};

void gen12_power_on(struct gpu *gpu)
{
	*gpu_reg(gpu, RPM_CONFIG0) = CRYSTAL_19_2_MHZ | CRYSTAL_UNDIVIDED;
	*gpu_reg(gpu, FREQ_INFO) = FREQ_INFO_EFFICIENT(EFFICIENT_MHZ);
	*gpu_reg(gpu, FUSE2) = PRODUCTION_PART;
	*gpu_reg(gpu, SLICE_ENABLE) = BIT(0);
	*gpu_reg(gpu, SUBSLICE_ENABLE) = SIX_DUAL_SUBSLICES;
	*gpu_reg(gpu, VIDEO_DISABLE) = ALL_VIDEO_ENGINES &
				       ~(FUSE_VCS(0) | FUSE_VCS(2) | FUSE_VECS(0));
	*gpu_reg(gpu, DFSM) |= DFSM_NO_PIPE_D;
	*gpu_reg(gpu, DISPLAY_FUSE_STATUS) = ~0u;
	gpu->gucs[0] = guc_create(gpu, 0);
}

static bool is_interrupting(struct gpu *gpu)
{
	return (*gpu_reg(gpu, MASTER_IRQ) & MASTER_IRQ_ENABLE) && irq_banks_pending(gpu);
}

uint32_t gen12_read(struct gpu *gpu, uint32_t offset)
{
	switch (offset - gt_base(gt_at(offset))) {
	case IRQ_BANKS_FIRST ... IRQ_BANKS_LAST:
		return irq_banks_read(gpu, offset);
	case DISPLAY_INT_CTL:
		return *gpu_reg(gpu, offset) | (display_is_interrupting(gpu) ? IRQ_OF_DISPLAY : 0);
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

void gen12_write(struct gpu *gpu, uint32_t offset, uint32_t value)
{
	uint32_t *reg = gpu_reg(gpu, offset), base = gt_base(gt_at(offset));
	struct guc *guc = gpu->gucs[gt_at(offset)] ?: gpu->gucs[0];

	switch (offset - base) {
	case IRQ_BANKS_FIRST ... IRQ_BANKS_LAST:
		irq_banks_write(gpu, offset, value);
		break;
	case DE_PIPE_IIR(DE_PIPE_D):
	case DE_HPD_IIR:
	case GU_MISC_IIR:
	case TLB_INVALIDATE_FIRST ... TLB_INVALIDATE_LAST:
	case GUC_TLB_INVALIDATE:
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
		if (value & (GDRST_FULL | GEN11_GDRST_GUC))
			guc_reset(guc);
		break;
	case GUC_WOPCM_SIZE:
	case GUC_WOPCM_OFFSET:
		*reg = value | WOPCM_LOCKED;
		break;
	case GUC_DMA_CTRL: /* the copy ends at once, and none of the firmware's code is run */
		if ((value & value >> 16 & (DMA_START | DMA_OF_GUC)) == (DMA_START | DMA_OF_GUC))
			guc_boot(guc, gpu_reg(gpu, base + GUC_PARAMETERS));
		break;
	case GUC_DOORBELL:
		guc_ring(guc, gpu_reg(gpu, GUC_MAILBOX));
		break;
	default:
		*reg = value;
	}
}

const struct generation gen12 = {
	.engines = engines,
	.timestamp_khz = 19200,
	.page_table_levels = 4,
	.has_gen12_commands = true,
	.oa = GEN12_OA_REGISTERS,
	.power_on = gen12_power_on,
	.read = gen12_read,
	.write = gen12_write,
	.post_irq = irq_banks_post,
	.is_interrupting = is_interrupting,
};
