// SPDX-License-Identifier: MIT
/* Skylake: its engines, its interrupt tree, and the registers that later generations moved. */
#include "display/display.h"

#define MASTER_IRQ   0x44200
#define GT_IIR(bank) (0x44308 + 16 * (bank))
#define GT_IER(bank) (0x4430c + 16 * (bank))

#define FORCEWAKE_MEDIA	     0xa270
#define FORCEWAKE_ACK_MEDIA  0xd88
#define GDRST_MEDIA	     BIT(2)
#define GDRST_BLT	     BIT(3)
#define GDRST_VECS	     BIT(4)
#define GDRST_MEDIA2	     BIT(7)
#define RPSTAT1		     0xa01c
#define RC6_CTX_INFO	     0x8504
#define CTC_MODE	     0xa26c
#define CTC_SHIFT_12MHZ	     (2 << 1)
#define TLB_INVALIDATE_FIRST 0x4260
#define TLB_INVALIDATE_LAST  0x4270
#define FUSE2		     0x9120
#define FUSE2_SLICE0	     BIT(25)
#define FUSE2_NO_SUBSLICE3   BIT(23)
#define LCPLL1_CTL	     0x46010

static const struct engine_info engines[] = {
	{ "rcs0", 0x02000, CLASS_RENDER, .irq = { 0, 0, .master = BIT(0) }, GDRST_RENDER },
	{ "bcs0", 0x22000, CLASS_COPY, .irq = { 0, 16, .master = BIT(1) }, GDRST_BLT },
	{ "vcs0", 0x12000, CLASS_VIDEO, .irq = { 1, 0, .master = BIT(2) }, GDRST_MEDIA },
	{ "vecs0", 0x1a000, CLASS_ENHANCE, .irq = { 3, 0, .master = BIT(6) }, GDRST_VECS },
	{ "vcs1", 0x1c000, CLASS_VIDEO, .instance = 1, .logical_instance = 1,
	  .irq = { 1, 16, .master = BIT(3) }, GDRST_MEDIA2 },
};

static void power_on(struct gpu *gpu)
{
	*gpu_reg(gpu, FUSE2) = FUSE2_SLICE0 | FUSE2_NO_SUBSLICE3;
	*gpu_reg(gpu, CTC_MODE) = CTC_SHIFT_12MHZ;
	*gpu_reg(gpu, RC6_CTX_INFO) = 1;
}

static uint32_t pending_irqs(struct gpu *gpu)
{
	uint32_t master = display_is_interrupting(gpu) ? IRQ_OF_DISPLAY : 0;

	for_each_engine(engine, gpu) {
		const struct irq_source *irq = &engine->info->irq;
		uint32_t bank = *gpu_reg(gpu, GT_IIR(irq->bank)) & *gpu_reg(gpu, GT_IER(irq->bank));

		if (bank >> irq->shift & IRQ_ENGINE_MASK)
			master |= irq->master;
	}
	return master;
}

static bool is_interrupting(struct gpu *gpu)
{
	return (*gpu_reg(gpu, MASTER_IRQ) & MASTER_IRQ_ENABLE) && pending_irqs(gpu);
}

static void post_irq(struct engine *engine, uint32_t cause)
{
	const struct irq_source *irq = &engine->info->irq;

	*gpu_reg(engine->gpu, GT_IIR(irq->bank)) |= cause << irq->shift &
						    ~*engine_reg(engine, RING_IMR);
}

static uint32_t read_register(struct gpu *gpu, uint32_t offset)
{
	switch (offset) {
	case MASTER_IRQ:
		return *gpu_reg(gpu, offset) | pending_irqs(gpu);
	case RPSTAT1:
		return registers_frequency(gpu) << RP_RATIO_SHIFT;
	default:
		return *gpu_reg(gpu, offset);
	}
}

static void write_register(struct gpu *gpu, uint32_t offset, uint32_t value)
{
	uint32_t *reg = gpu_reg(gpu, offset);

	switch (offset) {
	case FORCEWAKE_MEDIA:
		write_masked(gpu_reg(gpu, FORCEWAKE_ACK_MEDIA), value);
		break;
	case TLB_INVALIDATE_FIRST ... TLB_INVALIDATE_LAST:
		break;
	case GT_IIR(0):
	case GT_IIR(1):
	case GT_IIR(2):
	case GT_IIR(3):
		*reg &= ~value;
		break;
	case MASTER_IRQ:
		*reg = value & MASTER_IRQ_ENABLE;
		break;
	case LCPLL1_CTL:
		write_power_request(reg, value);
		break;
	default:
		*reg = value;
	}
}

const struct generation gen9 = {
	.engines = engines,
	.timestamp_khz = 12000,
	.page_table_levels = 4,
	.oa = { .timer = 0x2360,
		.control = 0x2b00,
		.status = 0x2b08,
		.head = 0x2b0c,
		.tail = 0x2b10,
		.buffer = 0x2b14 },
	.power_on = power_on,
	.read = read_register,
	.write = write_register,
	.post_irq = post_irq,
	.is_interrupting = is_interrupting,
};
