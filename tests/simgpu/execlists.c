// SPDX-License-Identifier: MIT
/* Execlists: the submit port, context switches and preemption, as the driver orders them. */
#include "gpu.h"

/* The context status buffer, in dwords of the engine's status page. */
#define HWSP_CSB       0x10
#define HWSP_CSB_WRITE 0x1f
#define CSB_ENTRIES    6

#define CSB_IDLE_ACTIVE	   BIT(0)
#define CSB_PREEMPTED	   BIT(1)
#define CSB_ELEMENT_SWITCH BIT(2)
#define CSB_ACTIVE_IDLE	   BIT(3)
#define CSB_COMPLETE	   BIT(4)

static void engine_was_reset(struct engine *engine)
{
	engine->execlists.csb_write = CSB_ENTRIES - 1;
}

/* Four writes make a submission: port 1, then port 0, each upper half first. */
void execlists_write_elsp(struct engine *engine, uint32_t value)
{
	struct execlists *ports = &engine->execlists;

	ports->elsp[ports->elsp_count++] = value;
	if (ports->elsp_count < 2 * ELSP_PORTS)
		return;

	ports->submitted[1] = (uint64_t)ports->elsp[0] << 32 | ports->elsp[1];
	ports->submitted[0] = (uint64_t)ports->elsp[2] << 32 | ports->elsp[3];
	ports->elsp_count = 0;
	ports->submit_pending = true;
	pthread_cond_signal(&engine->gpu->work);
}

static void report_switch(struct engine *engine, uint64_t descriptor, uint32_t status)
{
	uint32_t *page = memory_ggtt(engine->gpu, *engine_reg(engine, RING_HWS_PGA));
	unsigned int *index = &engine->execlists.csb_write;
	uint64_t *csb = (uint64_t *)(page + HWSP_CSB);
	uint64_t context_id = descriptor >> 32;

	/* The driver polls the write pointer and then reads the entry. */
	*index = (*index + 1) % CSB_ENTRIES;
	__atomic_store_n(&csb[*index], context_id << 32 | status, __ATOMIC_RELAXED);
	__atomic_store_n(&page[HWSP_CSB_WRITE], *index, __ATOMIC_RELEASE);
	irq_raise(engine, IRQ_CONTEXT_SWITCH);
}

static void accept_submission(struct engine *engine)
{
	struct execlists *ports = &engine->execlists;
	uint64_t old = engine->descriptor, new = ports->submitted[0];

	/* Submitting the running context again only moves its tail. */
	if (old && (uint32_t)(old ^ new) < GPU_PAGE_SIZE) {
		engine->descriptor = new;
		context_reload_tail(engine);
	} else {
		if (old)
			context_switch_out(engine);
		context_switch_in(engine, new);
	}
	ports->next = ports->submitted[1];
	ports->submit_pending = false;
	report_switch(engine, old, old ? CSB_PREEMPTED : CSB_IDLE_ACTIVE);
}

static void finish_context(struct engine *engine)
{
	uint64_t old = engine->descriptor, next = engine->execlists.next;

	context_switch_out(engine);
	report_switch(engine, old, CSB_COMPLETE | (next ? CSB_ELEMENT_SWITCH : CSB_ACTIVE_IDLE));
	engine->execlists.next = 0;
	if (next)
		context_switch_in(engine, next);
}

static bool has_work(const struct engine *engine)
{
	return engine->descriptor || engine->execlists.submit_pending;
}

/* A new submission waits for an arbitration point, in the ring as in a batch. */
static void run_engine(struct engine *engine)
{
	if (*engine_reg(engine, RING_MI_MODE) & MI_MODE_STOP_RING)
		return;

	for (int i = 0; i < COMMANDS_PER_TURN && has_work(engine); i++) {
		if (engine->execlists.submit_pending &&
		    (!engine->descriptor || engine->preemptible || engine_is_at_tail(engine)))
			accept_submission(engine);

		if (engine_is_at_tail(engine))
			finish_context(engine);
		else if (!streamer_step(engine))
			return;
	}
}

static bool take_turn(struct gpu *gpu)
{
	bool is_busy = false;

	for_each_engine(engine, gpu) {
		run_engine(engine);
		is_busy |= has_work(engine);
	}
	return is_busy;
}

const struct submission execlists_submission = { take_turn, engine_was_reset };
