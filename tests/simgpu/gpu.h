/* SPDX-License-Identifier: MIT */
/*
 * A display-less Skylake, modelled as far as the stock i915 driver looks.
 *
 * Two threads serve each GPU: the transport answers the guest's accesses, and
 * the scheduler runs the engines. Both hold gpu->lock around everything here.
 */
#ifndef SIMGPU_GPU_H
#define SIMGPU_GPU_H

#include <pthread.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

#include "regs.h"

#define GPU_PAGE_SIZE	4096
#define MMIO_SIZE	(2u << 20)
#define GGTT_ENTRIES	(1u << 20)
#define PCI_CONFIG_SIZE 256
#define RAM_REGIONS	8
#define ENGINES_MAX	5
#define ELSP_PORTS	2
#define OA_COUNTERS	52

struct ram_region {
	uint64_t start;
	uint64_t size;
	char *map;
};

struct engine_info {
	const char *name;
	uint32_t base;
	uint32_t irq_bank;
	uint32_t irq_shift;
	uint32_t master_irq;
	uint32_t reset_domain;
};

/* Where a context has got to. It is kept in the context's image while another runs. */
struct position {
	uint64_t batch_address;
	uint64_t return_address; /* in the first-level batch, while a second-level one runs; or 0 */
	uint64_t drawn_ticks; /* when the draw under way ends, on the context's clock; or 0 */
	uint32_t seqno;
	uint32_t tag;
	bool in_batch;
	bool batch_in_ppgtt;
	bool arbitration_off;
};

struct engine {
	const struct engine_info *info;
	struct gpu *gpu;

	uint32_t elsp[2 * ELSP_PORTS];
	unsigned int elsp_count;
	uint64_t submitted[ELSP_PORTS];
	bool submit_pending;
	uint64_t port[ELSP_PORTS]; /* context descriptors; port[0] runs */
	unsigned int csb_write;

	uint32_t head;
	uint32_t tail;
	struct position at;
	bool preemptible;
	uint64_t context_epoch_ticks;
};

struct oa_unit {
	uint64_t next_ticks;
	uint64_t counted_ticks;
	uint64_t clocks;
	uint64_t counters[OA_COUNTERS];
};

struct gpu_model {
	uint16_t device_id;
	unsigned int engine_count;
};

struct gpu {
	const struct gpu_model *model;
	unsigned int index;
	int device_fd;
	int irq_fd;
	FILE *log;
	uint64_t draw_ticks;

	pthread_mutex_t lock;
	pthread_cond_t work;

	uint8_t config[PCI_CONFIG_SIZE];
	struct ram_region ram[RAM_REGIONS];
	uint32_t regs[MMIO_SIZE / 4];
	uint64_t ggtt[GGTT_ENTRIES];
	uint64_t scratch_page[GPU_PAGE_SIZE / 8];

	struct engine engines[ENGINES_MAX];
	struct oa_unit oa;
	bool irq_raised;
	uint64_t idle_ns;
	uint64_t idle_since_ns; /* 0 while busy */
};

#define for_each_engine(e, gpu)                                                                    \
	for (struct engine *e = (gpu)->engines; (e) < (gpu)->engines + (gpu)->model->engine_count; \
	     (e)++)

static inline uint32_t *gpu_reg(struct gpu *gpu, uint32_t offset)
{
	return &gpu->regs[offset % MMIO_SIZE / 4];
}

static inline uint32_t *engine_reg(struct engine *engine, uint32_t offset)
{
	return gpu_reg(engine->gpu, engine->info->base + offset);
}

/* clock.c */
#define TIMESTAMP_MHZ 12
uint64_t clock_ns(void);
uint64_t clock_ticks(void);
uint64_t clock_tsc_khz(void);

/* transport.c */
void *transport_serve(void *gpu);
void transport_send_msi(struct gpu *gpu, uint32_t address, uint16_t data);

/* pci.c */
void pci_init(struct gpu *gpu);
uint32_t pci_config_read(struct gpu *gpu, uint32_t offset, unsigned int size);
void pci_config_write(struct gpu *gpu, uint32_t offset, uint32_t value, unsigned int size);
uint64_t pci_bar_read(struct gpu *gpu, uint64_t address, unsigned int size);
void pci_bar_write(struct gpu *gpu, uint64_t address, uint64_t value, unsigned int size);
void pci_interrupt(struct gpu *gpu);

/* memory.c: pointers are good to the end of their page, and never NULL. */
void memory_set_region(struct gpu *gpu, unsigned int slot, uint64_t start, uint64_t size, int fd,
		       uint64_t offset);
void *memory_ggtt(struct gpu *gpu, uint64_t address);
void *memory_ppgtt(struct gpu *gpu, uint64_t root, uint64_t address);

/* registers.c */
void registers_init(struct gpu *gpu);
uint32_t registers_read(struct gpu *gpu, uint32_t offset);
void registers_write(struct gpu *gpu, uint32_t offset, uint32_t value);

/* irq.c */
uint32_t irq_pending(struct gpu *gpu);
void irq_update(struct gpu *gpu);
void irq_raise(struct engine *engine, uint32_t cause);

/* context.c: all about the context in port 0. */
void context_save(struct engine *engine);
void context_load(struct engine *engine);
uint32_t context_ring_dword(struct engine *engine, uint32_t offset);
uint32_t context_ring_size(struct engine *engine);
void *context_ppgtt(struct engine *engine, uint64_t address);

/* streamer.c, alu.c */
bool streamer_step(struct engine *engine);
void alu_run(uint32_t *gpr_regs, const uint32_t *program, unsigned int length);

/* scheduler.c */
void scheduler_init(struct gpu *gpu);
void *scheduler_run(void *gpu);
void scheduler_write_elsp(struct engine *engine, uint32_t value);
void scheduler_reset(struct engine *engine);
uint64_t scheduler_idle_ns(const struct gpu *gpu);

/* oa.c */
bool oa_enabled(struct gpu *gpu);
void oa_restart(struct gpu *gpu);
void oa_advance(struct gpu *gpu);

/* log.c */
void log_batch(const struct engine *engine, const char *what);

#endif
