// SPDX-License-Identifier: MIT
#include "display.h"

#define PORTS	    5
#define PORT_STRIDE 0x100

#define DDI_BUF_CTL	 0x64000
#define DDI_BUF_IDLE	 BIT(7)
#define AUX_CTL		 0x64010
#define SKL_DPLL_STATUS	 0x6c060
#define SKL_DPLLS_LOCKED 0x01010101
#define DPLL0_ENABLE	 0x46010
#define DPLL1_ENABLE	 0x46014
#define DPLL_REQUESTS	 (BIT(31) | BIT(27))
#define DE_PLL_ENABLE	 0x46070
#define DE_PLL_REQUESTS	 (BIT(31) | BIT(23))
#define PWR_WELL_AUX	 0x45444
#define PWR_WELL_DDI	 0x45454
#define SKL_PSR_IIR	 0x64838
#define TRANS_PSR_IIR	 0x60818
#define PANEL_STATUS	 0xc7200
#define PANEL_CONTROL	 0xc7204
#define PANEL_POWER	 BIT(0)
#define PANEL_IS_ON	 (BIT(31) | BIT(3))
#define GMBUS_STATUS	 0xc5108
#define GMBUS_NO_ANSWER	 BIT(10)

#define PCODE_DATA1	       0x13812c
#define PCODE_MEMORY_LATENCIES 0x6
#define PCODE_MEMORY	       0xd
#define PCODE_MEMORY_POINT     0x10d
#define PCODE_SAGV_CONTROL     0x21

static const struct {
	uint32_t offset;
	uint32_t requests;
} handshakes[] = {
	{ DPLL0_ENABLE, DPLL_REQUESTS },     { DPLL1_ENABLE, DPLL_REQUESTS },
	{ DE_PLL_ENABLE, DE_PLL_REQUESTS },  { PWR_WELL_AUX, PWR_WELL_REQUESTS },
	{ PWR_WELL_DDI, PWR_WELL_REQUESTS },
};

/* The power controller's. */
static const struct {
	uint32_t command, data, data1;
} answers[] = {
	{ PCODE_MEMORY_LATENCIES, 0x04040404, 0 }, /* microseconds */
	{ PCODE_MEMORY, MEMORY_KIND, 0 },
	{ PCODE_MEMORY_POINT, MEMORY_SPEED, MEMORY_TIMINGS },
	{ PCODE_SAGV_CONTROL, 1, 0 },
};

void ports_power_on(struct gpu *gpu)
{
	*gpu_reg(gpu, SKL_DPLL_STATUS) = SKL_DPLLS_LOCKED;
	*gpu_reg(gpu, GMBUS_STATUS) = GMBUS_NO_ANSWER;
	for (unsigned int port = 0; port < PORTS; port++)
		*gpu_reg(gpu, DDI_BUF_CTL + port * PORT_STRIDE) = DDI_BUF_IDLE;
	if (gpu->model->generation == &xe2)
		ports_xe2_power_on(gpu);
}

static bool is_of_a_port(uint32_t offset, uint32_t first)
{
	return offset - first < PORTS * PORT_STRIDE && !((offset - first) % PORT_STRIDE);
}

static bool answer(struct gpu *gpu, uint32_t command)
{
	for (size_t i = 0; i < sizeof(answers) / sizeof(*answers); i++) {
		if (command == (PCODE_READY | answers[i].command)) {
			*gpu_reg(gpu, PCODE_DATA) = answers[i].data;
			*gpu_reg(gpu, PCODE_DATA1) = answers[i].data1;
			return true;
		}
	}
	return false;
}

bool ports_write(struct gpu *gpu, uint32_t offset, uint32_t value)
{
	uint32_t *reg = gpu_reg(gpu, offset);

	if (gpu->model->generation == &xe2 && ports_xe2_write(gpu, offset, value))
		return true;
	for (size_t i = 0; i < sizeof(handshakes) / sizeof(*handshakes); i++) {
		if (offset == handshakes[i].offset) {
			*reg = granted(value, handshakes[i].requests);
			return true;
		}
	}

	if (is_of_a_port(offset, DDI_BUF_CTL)) {
		*reg = value & POWER_REQUEST ? value & ~DDI_BUF_IDLE : value | DDI_BUF_IDLE;
	} else if (is_of_a_port(offset, AUX_CTL)) {
		*reg = AUX_TIMED_OUT;
	} else if (offset == SKL_PSR_IIR || offset == TRANS_PSR_IIR) {
		*reg = 0;
	} else if (offset == PANEL_CONTROL) {
		*reg = value;
		*gpu_reg(gpu, PANEL_STATUS) = value & PANEL_POWER ? PANEL_IS_ON : 0;
	} else {
		return offset == PCODE_MAILBOX && answer(gpu, value);
	}
	return true;
}
