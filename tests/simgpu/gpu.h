/* SPDX-License-Identifier: MIT */
/*
 * An Intel GPU, modelled as far as the stock drivers look.
 *
 * Two threads serve each GPU: the transport answers the guest's accesses, and
 * the scheduler runs the engines. A display has a third, for its vblanks. All hold
 * gpu->lock around everything here.
 */
#ifndef SIMGPU_GPU_H
#define SIMGPU_GPU_H

#include <pthread.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

#include "regs.h"

#define GPU_PAGE_SIZE	 4096
#define MMIO_SIZE	 (4u << 20)
#define GGTT_ENTRIES	 (1u << 20)
#define PCI_CONFIG_SIZE	 256
#define RAM_REGIONS	 8
#define ENGINES_MAX	 6
#define GTS_MAX		 2
#define ELSP_PORTS	 2
#define OA_COUNTERS	 64
#define IRQ_BANKS	 2
#define IRQ_BANK_SOURCES 32
#define MIN_MHZ		 300
#define EFFICIENT_MHZ	 300
#define MAX_MHZ		 1150
/* Bounds the time that an engine keeps the lock. */
#define COMMANDS_PER_TURN 4096

struct ram_region {
	uint64_t start;
	uint64_t size;
	char *map;
};

/* As the hardware numbers them. */
enum engine_class {
	CLASS_RENDER,
	CLASS_VIDEO,
	CLASS_ENHANCE,
	CLASS_COPY,
	CLASS_OTHER,
	CLASS_COMPUTE,
};

struct irq_source {
	uint32_t bank;
	uint32_t shift;
	uint32_t master; /* Gen9: its bit in the master register */
	uint32_t mask; /* Gen12: the register that masks it */
};

struct engine_info {
	const char *name;
	uint32_t base;
	enum engine_class class;
	uint32_t instance;
	uint32_t logical_instance; /* which leaves no gaps for those that are fused off */
	struct irq_source irq;
	uint32_t reset_domain;
	unsigned int gt;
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

struct execlists {
	uint32_t elsp[2 * ELSP_PORTS];
	unsigned int elsp_count;
	uint64_t submitted[ELSP_PORTS];
	bool submit_pending;
	uint64_t next; /* the descriptor in the second port */
	unsigned int csb_write;
};

struct engine {
	const struct engine_info *info;
	struct gpu *gpu;

	struct execlists execlists;

	uint64_t descriptor; /* of the context that is on it, or 0 */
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

struct display {
	bool exists;
	pthread_cond_t switched;
	uint64_t next_vblank_ns; /* 0 while the pipe is off */
	uint32_t armed_planes; /* a bit for each that has a new surface to latch */
	uint8_t phy[2][4096]; /* the registers of Xe2's two ports */
};

struct oa_registers {
	uint32_t timer, control, status, head, tail, buffer;
};

struct generation {
	const struct engine_info *engines;
	unsigned int timestamp_khz;
	unsigned int page_table_levels;
	bool has_gen12_commands;
	bool has_xe2_contexts; /* with a 64-bit clock, and maybe a page of their own for the ring */
	bool has_pec_counters;
	struct oa_registers oa;

	void (*power_on)(struct gpu *gpu);
	/* These get the registers that registers.c leaves, and GDRST. */
	uint32_t (*read)(struct gpu *gpu, uint32_t offset);
	void (*write)(struct gpu *gpu, uint32_t offset, uint32_t value);
	void (*post_irq)(struct engine *engine, uint32_t cause);
	bool (*is_interrupting)(struct gpu *gpu);
};

/* How contexts get onto the engines. */
struct submission {
	/* Runs the engines until each must rest. Returns whether there is more to do. */
	bool (*take_turn)(struct gpu *gpu);
	void (*engine_was_reset)(struct engine *engine);
};

extern const struct generation gen9, gen12, xe2;
extern const struct submission execlists_submission, guc_submission;

struct gpu_model {
	const struct generation *generation;
	const struct submission *submission;
	uint16_t device_id;
	uint8_t revision;
	unsigned int engine_count;
	bool suits_xe;
	uint16_t chipset_id; /* 0 if its display needs none */
};

struct gpu {
	const struct gpu_model *model; /* NULL for the chipset, which has only a configuration */
	unsigned int index;
	int device_fd;
	int irq_fd;
	FILE *log;
	uint64_t draw_ticks;
	uint64_t linger_ticks; /* for which the GuC leaves an idle context on its engine */

	pthread_mutex_t lock;
	pthread_cond_t work;

	uint8_t config[PCI_CONFIG_SIZE];
	struct ram_region ram[RAM_REGIONS];
	uint32_t regs[MMIO_SIZE / 4];
	uint64_t *ggtt;
	uint64_t scratch_page[GPU_PAGE_SIZE / 8];

	struct engine engines[ENGINES_MAX];
	struct oa_unit oa;
	struct display display;
	struct guc *gucs[GTS_MAX];
	uint32_t irq_identities[IRQ_BANKS][IRQ_BANK_SOURCES]; /* from Gen11: each source's causes */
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

static inline unsigned int gt_at(uint32_t offset)
{
	return offset - MEDIA_GT < MEDIA_GT_SIZE;
}

static inline uint32_t gt_base(unsigned int gt)
{
	return gt * MEDIA_GT;
}

static inline uint32_t *engine_reg(struct engine *engine, uint32_t offset)
{
	return gpu_reg(engine->gpu, engine->info->base + offset);
}

static inline bool engine_is_at_tail(const struct engine *engine)
{
	return !engine->at.in_batch && engine->head == engine->tail;
}

/* The upper half of the value chooses which bits of the lower half are written. */
static inline void write_masked(uint32_t *reg, uint32_t value)
{
	uint32_t mask = value >> 16;

	*reg = (*reg & ~mask) | (value & mask);
}

static inline void write_power_request(uint32_t *reg, uint32_t value)
{
	*reg = value & POWER_REQUEST ? value | POWER_STATE : value & ~POWER_STATE;
}

/* clock.c */
void clock_set_rate(unsigned int timestamp_khz);
uint64_t clock_ticks_in(uint64_t microseconds);
uint64_t clock_ns(void);
uint64_t clock_ticks(void);
void clock_begin_turn(void);
void clock_count_command(void);
void clock_end_turn(void);
uint64_t clock_tsc_khz(void);

/* transport.c */
void *transport_serve(void *gpu);
void transport_send_msi(struct gpu *gpu, uint32_t address, uint16_t data);

/* pci.c */
void pci_init(struct gpu *gpu);
void pci_init_chipset(struct gpu *bridge, uint16_t device_id);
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
uint32_t registers_frequency(struct gpu *gpu);
uint32_t registers_read(struct gpu *gpu, uint32_t offset);
void registers_write(struct gpu *gpu, uint32_t offset, uint32_t value);

/* irq.c */
void irq_update(struct gpu *gpu);
void irq_raise(struct engine *engine, uint32_t cause);

/* context.c: a context's image, and the context that is on an engine. */
bool context_has_work(struct gpu *gpu, uint64_t descriptor);
void context_set_tail(struct gpu *gpu, uint64_t descriptor, uint32_t tail);
void context_switch_in(struct engine *engine, uint64_t descriptor);
void context_switch_out(struct engine *engine);
void context_reload_tail(struct engine *engine);
uint32_t context_ring_dword(struct engine *engine, uint32_t offset);
uint32_t context_ring_size(struct engine *engine);
uint64_t context_ticks(const struct engine *engine);
void *context_ppgtt(struct engine *engine, uint64_t address);

/* streamer.c, alu.c */
bool streamer_step(struct engine *engine);
void streamer_run_restore_batch(struct engine *engine, uint32_t address);
void alu_run(uint32_t *gpr_regs, const uint32_t *program, unsigned int length);

/* gen12.c: for later generations, which keep most of its registers. */
void gen12_power_on(struct gpu *gpu);
uint32_t gen12_read(struct gpu *gpu, uint32_t offset);
void gen12_write(struct gpu *gpu, uint32_t offset, uint32_t value);

/* scheduler.c */
void scheduler_init(struct gpu *gpu);
void *scheduler_run(void *gpu);
void scheduler_reset(struct engine *engine);
uint64_t scheduler_idle_ns(const struct gpu *gpu);

/* execlists.c */
void execlists_write_elsp(struct engine *engine, uint32_t value);

/* oa.c */
bool oa_enabled(struct gpu *gpu);
void oa_restart(struct gpu *gpu);
void oa_advance(struct gpu *gpu);

/* log.c */
void log_batch(const struct engine *engine, const char *what);
void log_flip(const struct gpu *gpu, uint64_t time_ns, unsigned int plane, uint32_t surface,
	      uint32_t frame);

#endif
