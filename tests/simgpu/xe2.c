// SPDX-License-Identifier: MIT
/* Lunar Lake: what differs from Gen12. Its video engines are on a second GT, with a GuC of its own. */
#include "guc/guc.h"
#include "irq_banks.h"

#define TILE_MASTER_IRQ 0x190008
#define TILE0_IRQ	BIT(0)

#define GMD_ID			     0xd8c
#define GMD_VERSION(major, minor)    ((major) << 22 | (minor) << 14)
#define GMD_STEPPING_B0		     4
#define RPM_CONFIG0		     0xd00
#define FORCEWAKE_ACK_GT_XE2	     0xdfc
#define FORCEWAKE_GSC		     0xa618
#define FORCEWAKE_ACK_GSC	     0xdf8
#define STEERING_SEMAPHORE	     0xfd0
#define ACTUAL_FREQUENCY	     0xc60
#define MEDIA_C6_RESIDENCY	     0x138048
#define RP_CAPS_XE2(gt)		     (0x138000 + 0x20 * (gt))
#define RP_ACHIEVABLE(gt)	     (0x138008 + 0x20 * (gt))
#define RP_EFFICIENT(gt)	     (0x13800c + 0x20 * (gt))
#define RP_MIN_SHIFT		     16
#define GRAPHICS_CONTROL	     0x108040
#define GRAPHICS_CONTROL_8MIB_GGTT   (3 << 6)
#define GRAPHICS_CONTROL_STOLEN_NONE (5 << 8) /* a size that stands for none */
#define MEDIA_GUC_DOORBELL	     0x190304
#define MEDIA_GUC_MAILBOX	     0x190310

#define FUSE_COMPUTE	   0x9114
#define FUSE_CCS0	   BIT(16)
#define FUSE_L3		   0x9118
#define FOUR_L3_BANKS	   (BIT(16) | 0xf0)
#define EU_ENABLE	   0x9134
#define EIGHT_EUS	   0xff
#define GEOMETRY_SUBSLICES 0x913c
#define COMPUTE_SUBSLICES  0x9144
#define EIGHT_SUBSLICES	   0xff
#define VIDEO_ENABLE	   0x9140
#define VCS0_AND_VECS0	   (BIT(0) | BIT(16))
#define IDLE_WAIT_640_US   1000

/* The second copy engine is instance 8, and the driver keeps it for its own work. */
static const struct engine_info engines[] = {
	{ "rcs0", 0x002000, CLASS_RENDER, .irq = { 0, 0, .mask = RCS0_INTR_MASK }, GDRST_RENDER },
	{ "bcs0", 0x022000, CLASS_COPY, .irq = { 0, 15, .mask = BCS0_INTR_MASK }, GEN11_GDRST_BLT },
	{ "ccs0", 0x01a000, CLASS_COMPUTE, .irq = { 0, 4, .mask = CCS0_INTR_MASK }, GDRST_RENDER },
	{ "bcs1", 0x3ee000, CLASS_COPY, .instance = 8, .logical_instance = 1,
	  .irq = { 0, 23, .mask = BCS8_INTR_MASK } },
	{ "vcs0", 0x1c0000, CLASS_VIDEO, .irq = { 1, 0, .mask = VCS0_INTR_MASK },
	  GEN11_GDRST_MEDIA(0), .gt = 1 },
	{ "vecs0", 0x1c8000, CLASS_ENHANCE, .irq = { 1, 31, .mask = VECS0_INTR_MASK },
	  GEN11_GDRST_VECS, .gt = 1 },
};

static void power_on_gt(struct gpu *gpu, unsigned int gt)
{
	const uint32_t fuses[][2] = {
		{ GMD_ID, GMD_VERSION(20, gt ? 0 : 4) | GMD_STEPPING_B0 },
		{ RPM_CONFIG0, *gpu_reg(gpu, RPM_CONFIG0) },
		{ FUSE_COMPUTE, FUSE_CCS0 },
		{ FUSE_L3, FOUR_L3_BANKS },
		{ EU_ENABLE, EIGHT_EUS },
		{ GEOMETRY_SUBSLICES, EIGHT_SUBSLICES },
		{ COMPUTE_SUBSLICES, EIGHT_SUBSLICES },
		{ VIDEO_ENABLE, VCS0_AND_VECS0 },
	};

	for (size_t i = 0; i < sizeof(fuses) / sizeof(*fuses); i++)
		*gpu_reg(gpu, gt_base(gt) + fuses[i][0]) = fuses[i][1];
	*gpu_reg(gpu, RP_CAPS_XE2(gt)) = RP_RATIO(MAX_MHZ) | RP_RATIO(MIN_MHZ) << RP_MIN_SHIFT;
	*gpu_reg(gpu, RP_ACHIEVABLE(gt)) = RP_RATIO(MAX_MHZ);
	*gpu_reg(gpu, RP_EFFICIENT(gt)) = RP_RATIO(EFFICIENT_MHZ);
}

static void power_on(struct gpu *gpu)
{
	gen12_power_on(gpu);
	gpu->gucs[1] = guc_create(gpu, 1);
	for (unsigned int gt = 0; gt < GTS_MAX; gt++)
		power_on_gt(gpu, gt);
	for_each_engine(engine, gpu)
		*engine_reg(engine, RING_PWRCTX_MAXCNT) = IDLE_WAIT_640_US;
	*gpu_reg(gpu, GRAPHICS_CONTROL) = GRAPHICS_CONTROL_8MIB_GGTT | GRAPHICS_CONTROL_STOLEN_NONE;
}

static bool is_interrupting(struct gpu *gpu)
{
	return (*gpu_reg(gpu, TILE_MASTER_IRQ) & MASTER_IRQ_ENABLE) && irq_banks_pending(gpu);
}

static uint32_t read_register(struct gpu *gpu, uint32_t offset)
{
	uint32_t base = gt_base(gt_at(offset));

	switch (offset - base) {
	case TILE_MASTER_IRQ:
		return *gpu_reg(gpu, offset) | (irq_banks_pending(gpu) ? TILE0_IRQ : 0);
	case STEERING_SEMAPHORE: /* nobody else ever holds it */
		return 1;
	case ACTUAL_FREQUENCY:
		return *gpu_reg(gpu, base + RPNSWREQ) >> RP_RATIO_SHIFT;
	case MEDIA_C6_RESIDENCY:
		return scheduler_idle_ns(gpu) / RC6_UNIT_NS;
	default:
		return gen12_read(gpu, offset);
	}
}

static void write_register(struct gpu *gpu, uint32_t offset, uint32_t value)
{
	uint32_t base = gt_base(gt_at(offset));

	switch (offset - base) {
	case TILE_MASTER_IRQ:
		*gpu_reg(gpu, offset) = value & MASTER_IRQ_ENABLE;
		break;
	case GMD_ID: /* xe writes to it as a barrier */
		break;
	case FORCEWAKE_GT:
		write_masked(gpu_reg(gpu, base + FORCEWAKE_ACK_GT_XE2), value);
		break;
	case FORCEWAKE_GSC:
		write_masked(gpu_reg(gpu, base + FORCEWAKE_ACK_GSC), value);
		break;
	case MEDIA_GUC_DOORBELL:
		guc_ring(gpu->gucs[1], gpu_reg(gpu, MEDIA_GUC_MAILBOX));
		break;
	default:
		gen12_write(gpu, offset, value);
	}
}

const struct generation xe2 = {
	.engines = engines,
	.timestamp_khz = 19200,
	.page_table_levels = 5,
	.has_gen12_commands = true,
	.has_xe2_contexts = true,
	.has_pec_counters = true,
	.oa = GEN12_OA_REGISTERS,
	.power_on = power_on,
	.read = read_register,
	.write = write_register,
	.post_irq = irq_banks_post,
	.is_interrupting = is_interrupting,
};
