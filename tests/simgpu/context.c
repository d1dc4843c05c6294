// SPDX-License-Identifier: MIT
/* Logical ring contexts: the image in which the driver and the engine share a context's state. */
#include <string.h>

#include "gpu.h"

/* Dword indices into the image's page of registers. */
enum {
	CTX_RING_HEAD = 0x05,
	CTX_RING_TAIL = 0x07,
	CTX_RING_START = 0x09,
	CTX_RING_CTL = 0x0b,
	CTX_BB_STATE = 0x11,
	CTX_TIMESTAMP = 0x23,
	CTX_PDP0_UDW = 0x31,
	CTX_PDP0_LDW = 0x33,
	/* The driver does not look here, so the layout from here on is the model's own. */
	CTX_GPRS = 0x300,
	CTX_POSITION = CTX_GPRS + 2 * RING_GPR_COUNT,
};

#define BB_STATE_VALID	BIT(0)
#define RING_HEAD_MASK	0x1ffffc
#define RING_PAGES_MASK 0x1ff000
#define GPRS_SIZE	(RING_GPR_COUNT * sizeof(uint64_t))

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

bool context_has_work(struct gpu *gpu, uint64_t descriptor)
{
	const uint32_t *state = image_of(gpu, descriptor);

	return (state[CTX_RING_HEAD] & RING_HEAD_MASK) != state[CTX_RING_TAIL] ||
	       (state[CTX_BB_STATE] & BB_STATE_VALID);
}

void context_set_tail(struct gpu *gpu, uint64_t descriptor, uint32_t tail)
{
	image_of(gpu, descriptor)[CTX_RING_TAIL] = tail;
}

/* Nothing is saved, so the context's clock in its image falls further behind. */
void context_reload_tail(struct engine *engine)
{
	engine->tail = image(engine)[CTX_RING_TAIL];
}

void context_switch_out(struct engine *engine)
{
	uint32_t *state = image(engine);

	if (engine->at.in_batch)
		log_batch(engine, "preempt");
	state[CTX_RING_HEAD] = engine->head;
	state[CTX_BB_STATE] = engine->at.in_batch ? BB_STATE_VALID : 0;
	state[CTX_TIMESTAMP] = clock_ticks() - engine->context_epoch_ticks;
	memcpy(state + CTX_GPRS, engine_reg(engine, RING_GPR), GPRS_SIZE);
	memcpy(state + CTX_POSITION, &engine->at, sizeof(engine->at));
	engine->descriptor = 0;
	engine->at = (struct position){ 0 };
}

void context_switch_in(struct engine *engine, uint64_t descriptor)
{
	uint32_t *state = image_of(engine->gpu, descriptor);

	engine->descriptor = descriptor;
	engine->head = state[CTX_RING_HEAD] & RING_HEAD_MASK;
	engine->tail = state[CTX_RING_TAIL];
	engine->context_epoch_ticks = clock_ticks() - state[CTX_TIMESTAMP];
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
	return (image(engine)[CTX_RING_CTL] & RING_PAGES_MASK) + GPU_PAGE_SIZE;
}

uint32_t context_ring_dword(struct engine *engine, uint32_t offset)
{
	uint32_t address = image(engine)[CTX_RING_START] + offset % context_ring_size(engine);

	return *(uint32_t *)memory_ggtt(engine->gpu, address);
}

void *context_ppgtt(struct engine *engine, uint64_t address)
{
	const uint32_t *state = image(engine);

	return memory_ppgtt(engine->gpu, (uint64_t)state[CTX_PDP0_UDW] << 32 | state[CTX_PDP0_LDW],
			    address);
}
