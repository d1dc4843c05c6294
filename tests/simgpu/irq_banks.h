/* SPDX-License-Identifier: MIT */
/* The interrupt tree from Gen11 on: two banks of sources, each of which is asked for its causes. */
#ifndef SIMGPU_IRQ_BANKS_H
#define SIMGPU_IRQ_BANKS_H

#include "gpu.h"

#define DISPLAY_INT_CTL 0x44200
#define MASTER_IRQ	0x190010
#define RCS0_INTR_MASK	0x190090
#define BCS0_INTR_MASK	0x1900a0
#define VCS0_INTR_MASK	0x1900a8
#define VCS2_INTR_MASK	0x1900ac
#define VECS0_INTR_MASK 0x1900d0
#define CCS0_INTR_MASK	0x190100
#define BCS8_INTR_MASK	0x19011c
#define IRQ_BANKS_FIRST MASTER_IRQ
#define IRQ_BANKS_LAST	0x190074

void irq_banks_post(struct engine *engine, uint32_t cause);
void irq_banks_post_from_guc(struct gpu *gpu, unsigned int gt);
/* A bit for each bank that has a source with a cause. */
uint32_t irq_banks_pending(struct gpu *gpu);

uint32_t irq_banks_read(struct gpu *gpu, uint32_t offset);
void irq_banks_write(struct gpu *gpu, uint32_t offset, uint32_t value);

#endif
