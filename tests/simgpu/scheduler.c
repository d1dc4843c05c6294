// SPDX-License-Identifier: MIT
/* Execlists: the submit port, context switches, preemption and reset. */
#include <string.h>
#include <sys/prctl.h>
#include <unistd.h>

#include "gpu.h"

#define POLL_US		  100
#define COMMANDS_PER_TURN 4096

/* The context status buffer, in dwords of the engine's status page. */
#define HWSP_CSB       0x10
#define HWSP_CSB_WRITE 0x1f
#define CSB_ENTRIES    6

#define CSB_IDLE_ACTIVE	   BIT(0)
#define CSB_PREEMPTED	   BIT(1)
#define CSB_ELEMENT_SWITCH BIT(2)
#define CSB_ACTIVE_IDLE	   BIT(3)
#define CSB_COMPLETE	   BIT(4)

static const struct engine_info engine_infos[ENGINES_MAX] = {
	{ "rcs0", 0x02000, .irq_bank = 0, .irq_shift = 0, .master_irq = BIT(0), GDRST_RENDER },
	{ "bcs0", 0x22000, .irq_bank = 0, .irq_shift = 16, .master_irq = BIT(1), GDRST_BLT },
	{ "vcs0", 0x12000, .irq_bank = 1, .irq_shift = 0, .master_irq = BIT(2), GDRST_MEDIA },
	{ "vecs0", 0x1a000, .irq_bank = 3, .irq_shift = 0, .master_irq = BIT(6), GDRST_VECS },
	{ "vcs1", 0x1c000, .irq_bank = 1, .irq_shift = 16, .master_irq = BIT(3), GDRST_MEDIA2 },
};

void scheduler_init(struct gpu *gpu)
{
	for_each_engine(engine, gpu) {
		engine->info = &engine_infos[engine - gpu->engines];
		engine->gpu = gpu;
		scheduler_reset(engine);
	}
	gpu->idle_since_ns = clock_ns();
}

void scheduler_reset(struct engine *engine)
{
	if (engine->at.in_batch)
		log_batch(engine, "reset");
	*engine = (struct engine){ engine->info, engine->gpu, .csb_write = CSB_ENTRIES - 1 };
	*engine_reg(engine, RING_MI_MODE) = 0;
}

/* Four writes make a submission: port 1, then port 0, each upper half first. */
void scheduler_write_elsp(struct engine *engine, uint32_t value)
{
	engine->elsp[engine->elsp_count++] = value;
	if (engine->elsp_count < 2 * ELSP_PORTS)
		return;

	engine->submitted[1] = (uint64_t)engine->elsp[0] << 32 | engine->elsp[1];
	engine->submitted[0] = (uint64_t)engine->elsp[2] << 32 | engine->elsp[3];
	engine->elsp_count = 0;
	engine->submit_pending = true;
	pthread_cond_signal(&engine->gpu->work);
}

static void report_switch(struct engine *engine, uint32_t status)
{
	uint32_t *page = memory_ggtt(engine->gpu, *engine_reg(engine, RING_HWS_PGA));
	uint64_t *csb = (uint64_t *)(page + HWSP_CSB);
	uint64_t context_id = engine->port[0] >> 32;

	/* The driver polls the write pointer and then reads the entry. */
	engine->csb_write = (engine->csb_write + 1) % CSB_ENTRIES;
	__atomic_store_n(&csb[engine->csb_write], context_id << 32 | status, __ATOMIC_RELAXED);
	__atomic_store_n(&page[HWSP_CSB_WRITE], engine->csb_write, __ATOMIC_RELEASE);
	irq_raise(engine, IRQ_CONTEXT_SWITCH);
}

static void start_context(struct engine *engine)
{
	context_load(engine);
	if (engine->at.in_batch)
		log_batch(engine, "resume");
}

static void accept_submission(struct engine *engine)
{
	/* Submitting the running context again only moves its tail. */
	bool lite_restore = engine->port[0] &&
			    (uint32_t)(engine->port[0] ^ engine->submitted[0]) < GPU_PAGE_SIZE;

	if (engine->at.in_batch && !lite_restore)
		log_batch(engine, "preempt");
	if (engine->port[0])
		context_save(engine);
	report_switch(engine, engine->port[0] ? CSB_PREEMPTED : CSB_IDLE_ACTIVE);

	memcpy(engine->port, engine->submitted, sizeof(engine->port));
	engine->submit_pending = false;
	if (lite_restore)
		context_load(engine);
	else
		start_context(engine);
}

static void finish_context(struct engine *engine)
{
	context_save(engine);
	report_switch(engine,
		      CSB_COMPLETE | (engine->port[1] ? CSB_ELEMENT_SWITCH : CSB_ACTIVE_IDLE));
	engine->port[0] = engine->port[1];
	engine->port[1] = 0;
	if (engine->port[0])
		start_context(engine);
}

static bool has_work(const struct engine *engine)
{
	return engine->port[0] || engine->submit_pending;
}

static bool is_at_tail(const struct engine *engine)
{
	return !engine->at.in_batch && engine->head == engine->tail;
}

/* A new submission waits for an arbitration point, in the ring as in a batch. */
static void take_turn(struct engine *engine)
{
	if (*engine_reg(engine, RING_MI_MODE) & MI_MODE_STOP_RING)
		return;

	for (int i = 0; i < COMMANDS_PER_TURN && has_work(engine); i++) {
		if (engine->submit_pending &&
		    (!engine->port[0] || engine->preemptible || is_at_tail(engine)))
			accept_submission(engine);

		if (is_at_tail(engine))
			finish_context(engine);
		else if (!streamer_step(engine))
			return;
	}
}

uint64_t scheduler_idle_ns(const struct gpu *gpu)
{
	return gpu->idle_ns + (gpu->idle_since_ns ? clock_ns() - gpu->idle_since_ns : 0);
}

void *scheduler_run(void *arg)
{
	struct gpu *gpu = arg;

	/* A batch ends at the first poll after its time is up, so polls must not be put off. */
	prctl(PR_SET_TIMERSLACK, 1000);

	pthread_mutex_lock(&gpu->lock);
	for (;;) {
		bool busy = false;

		oa_advance(gpu);
		for_each_engine(engine, gpu) {
			take_turn(engine);
			busy |= has_work(engine);
		}
		gpu->idle_ns = scheduler_idle_ns(gpu);
		gpu->idle_since_ns = busy ? 0 : clock_ns();

		if (busy || oa_enabled(gpu)) {
			pthread_mutex_unlock(&gpu->lock);
			usleep(POLL_US);
			pthread_mutex_lock(&gpu->lock);
		} else {
			pthread_cond_wait(&gpu->work, &gpu->lock);
		}
	}
	return NULL;
}
