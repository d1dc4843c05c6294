// SPDX-License-Identifier: MIT
/* Logical ring contexts: the image in which the driver and the engine share a context's state. */
#include <string.h>

#include "gpu.h"

/* Dword indices into the image's page of registers. */
enum {
	CTX_RING = 0x05,
	CTX_BB_STATE = 0x11,
	CTX_RESTORE_BATCH = 0x13,
	CTX_TIMESTAMP = 0x23,
	CTX_TIMESTAMP_UDW = 0x25,
	CTX_RING_PAGE = 0x27,
	CTX_PDP0_UDW = 0x31,
	CTX_PDP0_LDW = 0x33,
	/* The driver does not look here, so the layout from here on is the model's own. */
	CTX_GPRS = 0x300,
	CTX_POSITION = CTX_GPRS + 2 * RING_GPR_COUNT,
};

/* From CTX_RING, or from RING_PAGE_RING in the ring's own page, where the size comes later. */
enum {
	RING_HEAD = 0,
	RING_TAIL = 2,
	RING_START = 4,
	RING_CTL = 6,
	RING_PAGE_CTL = 8,
	RING_PAGE_RING = 3,
};

#define RESTORE_BATCH_VALID BIT(0)
#define RESTORE_BATCH_FLAGS 7u
#define BB_STATE_VALID	    BIT(0)
#define RING_HEAD_MASK	    0x1ffffc
#define RING_PAGES_MASK	    0x1ff000
#define GPRS_SIZE	    (RING_GPR_COUNT * sizeof(uint64_t))

static uint32_t *image_of(struct gpu *gpu, uint64_t descriptor)
{
	uint32_t lrca = descriptor & -GPU_PAGE_SIZE;

	/* The first page is the context's own status page. */
	return memory_ggtt(gpu, lrca + GPU_PAGE_SIZE);
}

static uint32_t *image(struct engine *engine)
{
	return image_of(engine->gpu, engine->descriptor);
}

static bool has_ring_page(struct gpu *gpu, const uint32_t *state)
{
	return gpu->model->generation->has_xe2_contexts && state[CTX_RING_PAGE];
}

static uint32_t *ring_of(struct gpu *gpu, uint64_t descriptor)
{
	uint32_t *state = image_of(gpu, descriptor);

	if (!has_ring_page(gpu, state))
		return state + CTX_RING;
	return (uint32_t *)memory_ggtt(gpu, state[CTX_RING_PAGE] & -GPU_PAGE_SIZE) + RING_PAGE_RING;
}

static uint32_t *ring(struct engine *engine)
{
	return ring_of(engine->gpu, engine->descriptor);
}

uint64_t context_ticks(const struct engine *engine)
{
	return clock_ticks() - engine->context_epoch_ticks;
}

bool context_has_work(struct gpu *gpu, uint64_t descriptor)
{
	const uint32_t *at = ring_of(gpu, descriptor);

	return (at[RING_HEAD] & RING_HEAD_MASK) != at[RING_TAIL] ||
	       (image_of(gpu, descriptor)[CTX_BB_STATE] & BB_STATE_VALID);
}

void context_set_tail(struct gpu *gpu, uint64_t descriptor, uint32_t tail)
{
	ring_of(gpu, descriptor)[RING_TAIL] = tail;
}

/* Nothing is saved, so the context's clock in its image falls further behind. */
void context_reload_tail(struct engine *engine)
{
	engine->tail = ring(engine)[RING_TAIL];
}

void context_switch_out(struct engine *engine)
{
	uint32_t *state = image(engine);

	if (engine->at.in_batch)
		log_batch(engine, "preempt");
	ring(engine)[RING_HEAD] = engine->head;
	state[CTX_BB_STATE] = engine->at.in_batch ? BB_STATE_VALID : 0;
	state[CTX_TIMESTAMP] = context_ticks(engine);
	if (engine->gpu->model->generation->has_xe2_contexts)
		state[CTX_TIMESTAMP_UDW] = context_ticks(engine) >> 32;
	memcpy(state + CTX_GPRS, engine_reg(engine, RING_GPR), GPRS_SIZE);
	memcpy(state + CTX_POSITION, &engine->at, sizeof(engine->at));
	engine->descriptor = 0;
	engine->at = (struct position){ 0 };
}

void context_switch_in(struct engine *engine, uint64_t descriptor)
{
	const struct generation *generation = engine->gpu->model->generation;
	uint32_t *state = image_of(engine->gpu, descriptor);

	engine->descriptor = descriptor;
	engine->head = ring(engine)[RING_HEAD] & RING_HEAD_MASK;
	engine->tail = ring(engine)[RING_TAIL];
	engine->context_epoch_ticks = clock_ticks() - state[CTX_TIMESTAMP];
	if (generation->has_xe2_contexts)
		engine->context_epoch_ticks -= (uint64_t)state[CTX_TIMESTAMP_UDW] << 32;
	if (generation->has_gen12_commands && (state[CTX_RESTORE_BATCH] & RESTORE_BATCH_VALID))
		streamer_run_restore_batch(engine, state[CTX_RESTORE_BATCH] & ~RESTORE_BATCH_FLAGS);
	memcpy(engine_reg(engine, RING_GPR), state + CTX_GPRS, GPRS_SIZE);

	if (state[CTX_BB_STATE] & BB_STATE_VALID)
		memcpy(&engine->at, state + CTX_POSITION, sizeof(engine->at));
	else
		engine->at = (struct position){ 0 };
	engine->preemptible = false;

	/* A reset saves nothing, and must not be followed by a return to the hung batch. */
	state[CTX_BB_STATE] = 0;
	if (engine->at.in_batch)
		log_batch(engine, "resume");
}

uint32_t context_ring_size(struct engine *engine)
{
	uint32_t control =
		ring(engine)[has_ring_page(engine->gpu, image(engine)) ? RING_PAGE_CTL : RING_CTL];

	return (control & RING_PAGES_MASK) + GPU_PAGE_SIZE;
}

uint32_t context_ring_dword(struct engine *engine, uint32_t offset)
{
	uint32_t address = ring(engine)[RING_START] + offset % context_ring_size(engine);

	return *(uint32_t *)memory_ggtt(engine->gpu, address);
}

void *context_ppgtt(struct engine *engine, uint64_t address)
{
	const uint32_t *state = image(engine);

	return memory_ppgtt(engine->gpu, (uint64_t)state[CTX_PDP0_UDW] << 32 | state[CTX_PDP0_LDW],
			    address);
}
