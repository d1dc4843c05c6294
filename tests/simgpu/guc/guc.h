/* SPDX-License-Identifier: MIT */
/* The GuC as the driver sees it. This models what the firmware does, and runs none of its code. */
#ifndef SIMGPU_GUC_H
#define SIMGPU_GUC_H

#include <sys/queue.h>

#include "../gpu.h"
#include "abi.h"

#define GUC_CONTEXTS	   65536
#define PARALLEL_WIDTH_MAX 2

/* A ring of messages, or a work queue, in the global address space. */
struct guc_ring {
	uint32_t descriptor;
	uint32_t address;
	uint32_t size;
};

struct guc_context {
	uint32_t class;
	uint32_t engine_mask; /* of logical instances; for a parallel context, its first engine's */
	unsigned int width; /* the engines that it runs on together */
	uint32_t images[PARALLEL_WIDTH_MAX];
	struct guc_ring queue;

	uint32_t priority; /* 0 is the highest */
	uint64_t quantum_ticks; /* or 0 for no limit */
	uint64_t timeout_ticks; /* likewise */

	bool is_enabled;
	bool owes_mode_done; /* it was disabled while it ran */
	bool is_waiting;
	TAILQ_ENTRY(guc_context) link;

	struct engine *engines[PARALLEL_WIDTH_MAX]; /* while it runs */
	uint64_t switched_in_ticks;
	uint64_t asked_ticks; /* since when it should have yielded, or 0 */
	uint64_t idle_ticks; /* since when it has had nothing to run, or 0 */
};

struct guc {
	struct gpu *gpu;
	unsigned int gt;

	/* A reset clears the rest. */
	struct guc_ring to_guc, to_host;
	bool has_rings;
	uint32_t log_parameter;
	uint32_t usage_address;
	uint32_t activity_address, activity_metadata_address;
	uint32_t min_mhz, max_mhz;

	struct guc_context *running[ENGINES_MAX];
	TAILQ_HEAD(, guc_context) waiting; /* by priority, and then in turn */
	struct guc_context *contexts; /* by id */
};

static inline uint32_t *guc_word(struct guc *guc, uint32_t address)
{
	return memory_ggtt(guc->gpu, address);
}

/* @offset counts bytes, and wraps. */
static inline uint32_t *guc_ring_word(struct guc *guc, const struct guc_ring *ring, uint32_t offset)
{
	return guc_word(guc, ring->address + offset % ring->size);
}

#define for_each_guc_engine(e, guc)    \
	for_each_engine(e, (guc)->gpu) \
		if ((e)->info->gt == (guc)->gt)

static inline uint32_t *guc_reg(struct guc *guc, uint32_t offset)
{
	return gpu_reg(guc->gpu, gt_base(guc->gt) + offset);
}

static inline uint32_t guc_class_of(const struct engine *engine)
{
	return engine->info->class == CLASS_COMPUTE ? GUC_CLASS_COMPUTE : engine->info->class;
}

static inline uint32_t guc_id_of(const struct guc *guc, const struct guc_context *context)
{
	return context - guc->contexts;
}

/* firmware.c */
struct guc *guc_create(struct gpu *gpu, unsigned int gt);
void guc_reset(struct guc *guc);
void guc_boot(struct guc *guc, const uint32_t *parameters);
void guc_ring(struct guc *guc, uint32_t *mailbox);

/* actions.c: returns the data of the reply. */
uint32_t guc_act(struct guc *guc, const uint32_t *message, unsigned int length);

/* events.c */
void guc_send(struct guc *guc, uint32_t fence, const uint32_t *message, unsigned int length);
void guc_report_mode(struct guc *guc, const struct guc_context *context);
void guc_report_hang(struct guc *guc, const struct guc_context *context);

#define guc_send_event(guc, event, ...)                                                  \
	do {                                                                             \
		const uint32_t words[] = { MESSAGE(MESSAGE_EVENT, event), __VA_ARGS__ }; \
		guc_send(guc, 0, words, sizeof(words) / sizeof(*words));                 \
	} while (0)

/* usage.c */
void guc_usage_begin(struct guc *guc, const struct engine *engine,
		     const struct guc_context *context);
void guc_usage_end(struct guc *guc, const struct engine *engine, const struct guc_context *context);
void guc_usage_set_activity(struct guc *guc, uint32_t metadata_address, uint32_t address);

/* scheduler.c */
void guc_schedule(struct guc *guc, struct guc_context *context);
void guc_unschedule(struct guc *guc, struct guc_context *context);

#endif
