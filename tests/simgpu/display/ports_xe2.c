// SPDX-License-Identifier: MIT
/* Lunar Lake's ports, whose PHYs the driver reaches through a message bus. */
#include "display.h"

#define DISPLAY_VERSION	   0x510a0
#define VERSION_20_B0	   (20 << 22 | 4)
#define GU_CNTL_PROTECTED  0x10100c
#define DISPLAY_IS_PRESENT BIT(9)
#define REFERENCE_CLOCK	   0x51004
#define AT_38_4_MHZ	   (2u << 29)
#define MEMORY_INFO	   0x45700
#define MEMORY_POINT	   0x45710
#define MEMORY_LATENCIES   0x45780
#define POWER_DEMAND	   0x45234
#define PICA_POWER	   0x16fe04
#define PICA_IIR	   0x16fe58
#define DDI_BUF_CTL(port)  (0x64000 + 0x100 * (port))
#define DDI_LINK_ENABLE	   BIT(29)

/* Ports A and B come after the four of Type-C. */
#define FIRST_PORT	0x16f200
#define PORT_SIZE	0x200
#define PORTS		6
#define PORT(letter)	(FIRST_PORT + PORT_SIZE * (4 + (letter)))
#define BUF_CTL1	0x00
#define PHY_READY	BIT(24)
#define PHY_IDLE	BIT(7)
#define BUF_CTL2	0x04
#define LANE_RESETS	(BIT(31) | BIT(30))
#define LANE_UPDATES	(BIT(25) | BIT(24))
#define AUX_CTL		0x10
#define AUX_POWER	BIT(19)
#define MESSAGE(lane)	(0x40 + 4 * (lane))
#define REPLY(lane)	(0x48 + 4 * (lane))
#define IS_PENDING	BIT(31)
#define COMMAND(value)	((value) >> 27 & 0xf)
#define COMMITTED_WRITE 2
#define READ		3
#define ACK(command)	(IS_PENDING | ((command) == READ ? 4 : 5) << 27)
#define CLOCK_CTL	0x60
#define CLOCK_REQUESTS	(BIT(31) | BIT(29) | BIT(27) | BIT(25))

void ports_xe2_power_on(struct gpu *gpu)
{
	*gpu_reg(gpu, DISPLAY_VERSION) = VERSION_20_B0;
	*gpu_reg(gpu, GU_CNTL_PROTECTED) = DISPLAY_IS_PRESENT;
	*gpu_reg(gpu, REFERENCE_CLOCK) = AT_38_4_MHZ;
	*gpu_reg(gpu, MEMORY_INFO) = MEMORY_KIND;
	*gpu_reg(gpu, MEMORY_POINT) = MEMORY_SPEED;
	*gpu_reg(gpu, MEMORY_POINT + 4) = MEMORY_TIMINGS;
	for (unsigned int i = 0; i < 3; i++)
		*gpu_reg(gpu, MEMORY_LATENCIES + 4 * i) = 0x40004;
	for (unsigned int letter = 0; letter < 2; letter++)
		*gpu_reg(gpu, PORT(letter) + BUF_CTL1) = PHY_READY | PHY_IDLE;
}

static void send_message(struct gpu *gpu, uint32_t port, unsigned int lane, uint32_t message)
{
	uint8_t *phy = &gpu->display.phy[port == PORT(1)][message & 0xfff];

	if (!(message & IS_PENDING))
		return;
	if (COMMAND(message) != READ)
		*phy = message >> 16;
	if (COMMAND(message) == READ || COMMAND(message) == COMMITTED_WRITE)
		*gpu_reg(gpu, port + REPLY(lane)) = ACK(COMMAND(message)) | *phy << 16;
}

static void write_port(struct gpu *gpu, uint32_t port, uint32_t offset, uint32_t value)
{
	uint32_t *reg = gpu_reg(gpu, port + offset);

	switch (offset) {
	case BUF_CTL1:
		*reg = (value & ~(PHY_READY | PHY_IDLE)) | (*reg & (PHY_READY | PHY_IDLE));
		break;
	case BUF_CTL2:
		*reg = (value & ~(LANE_UPDATES | LANE_RESETS >> 2)) | (value & LANE_RESETS) >> 2;
		break;
	case AUX_CTL:
		*reg = AUX_TIMED_OUT | granted(value & AUX_POWER, AUX_POWER);
		break;
	case MESSAGE(0):
	case MESSAGE(1):
		send_message(gpu, port, offset == MESSAGE(1), value);
		break;
	case REPLY(0):
	case REPLY(1):
		*reg = 0;
		break;
	case CLOCK_CTL:
		*reg = granted(value, CLOCK_REQUESTS);
		break;
	default:
		*reg = value;
	}
}

bool ports_xe2_write(struct gpu *gpu, uint32_t offset, uint32_t value)
{
	uint32_t *reg = gpu_reg(gpu, offset), within = (offset - FIRST_PORT) % PORT_SIZE;

	if (offset - FIRST_PORT < PORTS * PORT_SIZE) {
		write_port(gpu, offset - within, within, value);
	} else if (offset == DDI_BUF_CTL(0) || offset == DDI_BUF_CTL(1)) {
		*reg = granted(value, DDI_LINK_ENABLE);
		*gpu_reg(gpu, PORT(offset == DDI_BUF_CTL(1)) + BUF_CTL1) =
			value & POWER_REQUEST ? PHY_READY : PHY_READY | PHY_IDLE;
	} else if (offset == PICA_POWER) {
		write_power_request(reg, value);
	} else if (offset == POWER_DEMAND || offset == PICA_IIR) {
		*reg = 0;
	} else {
		return false;
	}
	return true;
}
