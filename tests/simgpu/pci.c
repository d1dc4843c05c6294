// SPDX-License-Identifier: MIT
/* The PCI function: configuration space, the two BARs and MSI. */
#include <linux/pci_regs.h>
#include <string.h>

#include "gpu.h"

#define VENDOR_INTEL	    0x8086
#define CLASS_DISPLAY_OTHER 0x038000
#define CLASS_ISA_BRIDGE    0x060100
/* No board has these, so a capture shows that it came from the model. */
#define SUBSYSTEM_VENDOR 0x1234
#define SUBSYSTEM_DEVICE 0x0915

#define GMCH_CTRL      0x50
#define GMCH_GGTT_8MIB (3 << 6)
#define GMCH_GGTT_2MIB (1 << 6)
#define MSI_CAP	       0x90

#define BAR_MMIO      PCI_BASE_ADDRESS_0
#define BAR_MMIO_SIZE (16u << 20)
#define BAR_MMIO_GGTT (8u << 20)
#define BAR_APERTURE  PCI_BASE_ADDRESS_2
#define APERTURE_SIZE (64u << 20) /* so that four fit the machine's PCI window */

static const struct config_field {
	uint8_t offset;
	uint8_t size;
	uint32_t initial;
	uint32_t writable;
} config_fields[] = {
	{ PCI_VENDOR_ID, 2, VENDOR_INTEL, 0 },
	{ PCI_COMMAND, 2, 0, 0xffff },
	{ PCI_STATUS, 2, PCI_STATUS_CAP_LIST, 0 },
	{ PCI_CLASS_REVISION, 4, CLASS_DISPLAY_OTHER << 8, 0 },
	{ BAR_MMIO, 4, 0, -BAR_MMIO_SIZE },
	{ BAR_APERTURE, 4, 0, -APERTURE_SIZE },
	{ PCI_SUBSYSTEM_VENDOR_ID, 2, SUBSYSTEM_VENDOR, 0 },
	{ PCI_SUBSYSTEM_ID, 2, SUBSYSTEM_DEVICE, 0 },
	{ PCI_CAPABILITY_LIST, 1, MSI_CAP, 0 },
	{ PCI_INTERRUPT_LINE, 1, 0, 0xff },
	{ PCI_INTERRUPT_PIN, 1, 1, 0 },
	{ GMCH_CTRL, 2, GMCH_GGTT_8MIB, 0 },
	{ MSI_CAP + PCI_CAP_LIST_ID, 1, PCI_CAP_ID_MSI, 0 },
	{ MSI_CAP + PCI_MSI_FLAGS, 2, 0, PCI_MSI_FLAGS_ENABLE },
	{ MSI_CAP + PCI_MSI_ADDRESS_LO, 4, 0, ~3u },
	{ MSI_CAP + PCI_MSI_DATA_32, 2, 0, 0xffff },
};

static uint8_t config_writable[PCI_CONFIG_SIZE];

void pci_init(struct gpu *gpu)
{
	for (size_t i = 0; i < sizeof(config_fields) / sizeof(*config_fields); i++) {
		const struct config_field *field = &config_fields[i];

		memcpy(gpu->config + field->offset, &field->initial, field->size);
		memcpy(config_writable + field->offset, &field->writable, field->size);
	}
	memcpy(gpu->config + PCI_DEVICE_ID, &gpu->model->device_id, sizeof(uint16_t));
	gpu->config[PCI_REVISION_ID] = gpu->model->revision;
	/* xe clears each entry, which in lockdown is a round trip; see share_ggtt(). */
	if (gpu->model->suits_xe)
		gpu->config[GMCH_CTRL] = GMCH_GGTT_2MIB;
}

/* The driver tells what is behind its ports by the id of the chipset's ISA bridge, which has no BAR. */
void pci_init_chipset(struct gpu *bridge, uint16_t device_id)
{
	const uint32_t ids = device_id << 16 | VENDOR_INTEL, class = CLASS_ISA_BRIDGE << 8;

	memcpy(bridge->config + PCI_VENDOR_ID, &ids, sizeof(ids));
	memcpy(bridge->config + PCI_CLASS_REVISION, &class, sizeof(class));
}

uint32_t pci_config_read(struct gpu *gpu, uint32_t offset, unsigned int size)
{
	uint32_t value = 0;

	if (offset + size <= PCI_CONFIG_SIZE)
		memcpy(&value, gpu->config + offset, size);
	return value;
}

void pci_config_write(struct gpu *gpu, uint32_t offset, uint32_t value, unsigned int size)
{
	for (; size && offset < PCI_CONFIG_SIZE; size--, offset++, value >>= 8) {
		uint8_t mask = gpu->model ? config_writable[offset] : 0;

		gpu->config[offset] = (gpu->config[offset] & ~mask) | (value & mask);
	}
}

static uint64_t bar_offset(struct gpu *gpu, uint32_t bar, uint64_t address)
{
	return address - pci_config_read(gpu, bar, 4);
}

/* The parts of the BARs that behave as memory. Fence registers do not detile the aperture. */
static void *bar_memory(struct gpu *gpu, uint64_t address)
{
	uint64_t offset = bar_offset(gpu, BAR_MMIO, address);

	if (offset < BAR_MMIO_GGTT)
		return gpu->scratch_page;
	if (offset < BAR_MMIO_SIZE)
		return (char *)gpu->ggtt + (offset - BAR_MMIO_GGTT);
	return memory_ggtt(gpu, bar_offset(gpu, BAR_APERTURE, address));
}

uint64_t pci_bar_read(struct gpu *gpu, uint64_t address, unsigned int size)
{
	uint64_t offset = bar_offset(gpu, BAR_MMIO, address);
	uint64_t value = 0;

	if (offset >= MMIO_SIZE) {
		memcpy(&value, bar_memory(gpu, address), size);
		return value;
	}
	value = registers_read(gpu, offset & ~3u) >> offset % 4 * 8;
	if (size == 8)
		value |= (uint64_t)registers_read(gpu, offset + 4) << 32;
	return value;
}

void pci_bar_write(struct gpu *gpu, uint64_t address, uint64_t value, unsigned int size)
{
	uint64_t offset = bar_offset(gpu, BAR_MMIO, address);

	if (offset >= MMIO_SIZE) {
		memcpy(bar_memory(gpu, address), &value, size);
		return;
	}
	registers_write(gpu, offset, value);
	if (size == 8)
		registers_write(gpu, offset + 4, value >> 32);
}

void pci_interrupt(struct gpu *gpu)
{
	if (pci_config_read(gpu, MSI_CAP + PCI_MSI_FLAGS, 2) & PCI_MSI_FLAGS_ENABLE)
		transport_send_msi(gpu, pci_config_read(gpu, MSI_CAP + PCI_MSI_ADDRESS_LO, 4),
				   pci_config_read(gpu, MSI_CAP + PCI_MSI_DATA_32, 2));
}
