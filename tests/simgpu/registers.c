// SPDX-License-Identifier: MIT
/* What reading or writing a register does on every generation. Handshakes are answered at once. */
#include "display/display.h"

/* As fuses and firmware leave them. */
static const struct {
	uint32_t offset;
	uint32_t value;
} power_on[] = {
	{ DFSM, DFSM_NO_PIPES },
	{ DISPLAY_FUSE_STATUS, FUSES_DISTRIBUTED },
	{ GUC_STATUS, GUC_IN_RESET },
	{ RP_STATE_CAP, RP_CAPS(MAX_MHZ, EFFICIENT_MHZ, MIN_MHZ) },
	{ RC6_LOCATION, RC6_CTX_IN_DRAM },
};

void registers_init(struct gpu *gpu)
{
	for (size_t i = 0; i < sizeof(power_on) / sizeof(*power_on); i++)
		*gpu_reg(gpu, power_on[i].offset) = power_on[i].value;
	gpu->model->generation->power_on(gpu);
	if (gpu->display.exists)
		display_power_on(gpu);
}

/* In units of 50/3 MHz. The frequency asked for is always granted. */
uint32_t registers_frequency(struct gpu *gpu)
{
	return *gpu_reg(gpu, RPNSWREQ) >> RP_RATIO_SHIFT;
}

static struct engine *engine_at(struct gpu *gpu, uint32_t offset)
{
	for_each_engine(engine, gpu)
		if (offset - engine->info->base < RING_REGS_SIZE)
			return engine;
	return NULL;
}

static uint32_t engine_read(struct engine *engine, uint32_t offset)
{
	uint32_t stored = *engine_reg(engine, offset);

	switch (offset) {
	case RING_MI_MODE:
		return !engine->descriptor || (stored & MI_MODE_STOP_RING) ? stored | MI_MODE_IDLE :
									     stored;
	case RING_EXECLIST_STATUS_HI: /* the context that a reset is blamed on */
		return engine->descriptor >> 32;
	case RING_TIMESTAMP:
		return clock_ticks();
	case RING_TIMESTAMP_UDW:
		return clock_ticks() >> 32;
	case RING_CTX_TIMESTAMP:
		return context_ticks(engine);
	case RING_CTX_TIMESTAMP_UDW:
		return context_ticks(engine) >> 32;
	case RING_ENGINE_ID:
		return ENGINE_ID(engine->info->class, engine->info->instance);
	default:
		return stored;
	}
}

static void engine_write(struct engine *engine, uint32_t offset, uint32_t value)
{
	uint32_t *reg = engine_reg(engine, offset);

	switch (offset) {
	case RING_MI_MODE:
		write_masked(reg, value);
		break;
	case RING_EIR:
		*reg &= ~value;
		break;
	case RING_RESET_CTL:
		write_masked(reg, value);
		*reg = *reg & RESET_CTL_REQUEST ? RESET_CTL_REQUEST | RESET_CTL_READY : 0;
		break;
	case RING_CONTEXT_STATUS_PTR:
		engine->execlists.csb_write = value & CSB_WRITE_PTR_MASK;
		break;
	case RING_ELSP:
		execlists_write_elsp(engine, value);
		break;
	default:
		*reg = value;
	}
}

uint32_t registers_read(struct gpu *gpu, uint32_t offset)
{
	struct engine *engine = engine_at(gpu, offset);
	uint32_t value;

	if (engine)
		return engine_read(engine, offset - engine->info->base);
	if (gpu->display.exists && display_read(gpu, offset, &value))
		return value;
	if (offset == RC6_RESIDENCY)
		return scheduler_idle_ns(gpu) / RC6_UNIT_NS;
	return gpu->model->generation->read(gpu, offset);
}

static void gt_write(struct gpu *gpu, uint32_t offset, uint32_t value)
{
	const struct generation *generation = gpu->model->generation;
	uint32_t *reg = gpu_reg(gpu, offset);

	switch (offset - gt_base(gt_at(offset))) {
	case FORCEWAKE_GT:
		write_masked(gpu_reg(gpu, FORCEWAKE_ACK_GT), value);
		generation->write(gpu, offset, value);
		break;
	case FORCEWAKE_RENDER:
		write_masked(gpu_reg(gpu, FORCEWAKE_ACK_RENDER), value);
		break;
	case GDRST:
		for_each_engine(engine, gpu)
			if (engine->info->gt == gt_at(offset) &&
			    (value & (GDRST_FULL | engine->info->reset_domain)))
				scheduler_reset(engine);
		generation->write(gpu, offset, value);
		*reg = 0;
		break;
	case PCODE_MAILBOX: /* only a clock change is answered with other than 0 */
		*gpu_reg(gpu, PCODE_DATA) = value == (PCODE_READY | PCODE_CDCLK_CONTROL);
		break;
	case FPGA_DBG:
		break;
	case DE_PIPE_IIR(0):
	case DE_PIPE_IIR(1):
	case DE_PIPE_IIR(2):
	case DE_PORT_IIR:
	case DE_MISC_IIR:
	case PCU_IIR:
	case SOUTH_DISPLAY_IIR:
		*reg &= ~value;
		break;
	case PWR_WELL_CTL2: /* each state bit sits below its request bit */
		*reg = (value & PWR_WELL_REQUESTS) | (value & PWR_WELL_REQUESTS) >> 1;
		break;
	case DBUF_CTL:
		write_power_request(reg, value);
		break;
	default:
		generation->write(gpu, offset, value);
		if (offset == generation->oa.control)
			oa_restart(gpu);
	}
}

void registers_write(struct gpu *gpu, uint32_t offset, uint32_t value)
{
	struct engine *engine = engine_at(gpu, offset);

	if (engine)
		engine_write(engine, offset - engine->info->base, value);
	else if (!gpu->display.exists || !display_write(gpu, offset, value))
		gt_write(gpu, offset, value);
	irq_update(gpu);
}
