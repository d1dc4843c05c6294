// SPDX-License-Identifier: MIT
/*
 * The command streamer: it fetches from the ring or a batch, and carries out
 * the commands that touch memory, registers or control flow. It draws nothing.
 */
#include <err.h>
#include <string.h>

#include "commands.h"
#include "gpu.h"

#define OPERANDS_MAX	 8
#define BATCH_PAGE_BYTES 4096
#define ADDRESS_MASK	 ((1ull << 48) - 4)

struct command {
	uint32_t dw[MI_STORE_LENGTH_MASK + COMMAND_LENGTH_BIAS];
	unsigned int length;
};

enum outcome {
	NEXT,
	YIELD, /* done, but time must pass before the next command */
	RETRY,
};

static uint64_t address_at(const struct command *cmd, unsigned int index)
{
	return ((uint64_t)cmd->dw[index + 1] << 32 | cmd->dw[index]) & ADDRESS_MASK;
}

static uint32_t *memory(struct engine *engine, bool ggtt, uint64_t address)
{
	return ggtt ? memory_ggtt(engine->gpu, address) : context_ppgtt(engine, address);
}

static uint32_t *memory_operand(struct engine *engine, const struct command *cmd,
				unsigned int index)
{
	return memory(engine, cmd->dw[0] & MI_USE_GGTT, address_at(cmd, index));
}

static bool has_gen12_flag(const struct engine *engine, const struct command *cmd, uint32_t flag)
{
	return engine->gpu->model->generation->has_gen12_commands && (cmd->dw[0] & flag);
}

static uint32_t register_operand(const struct engine *engine, const struct command *cmd,
				 unsigned int index, uint32_t relative)
{
	return cmd->dw[index] + (has_gen12_flag(engine, cmd, relative) ? engine->info->base : 0);
}

static uint32_t *destination(struct engine *engine, const struct command *cmd, unsigned int index)
{
	return gpu_reg(engine->gpu, register_operand(engine, cmd, index, MI_RELATIVE_DESTINATION));
}

static void allow_preemption(struct engine *engine)
{
	engine->preemptible = !engine->at.arbitration_off;
}

static enum outcome noop(struct engine *engine, const struct command *cmd)
{
	if (cmd->dw[0] & MI_NOOP_SET_ID)
		engine->at.tag = cmd->dw[0] & MI_NOOP_ID_MASK;
	return NEXT;
}

static enum outcome user_interrupt(struct engine *engine, const struct command *cmd)
{
	(void)cmd;
	irq_raise(engine, IRQ_USER);
	return NEXT;
}

static enum outcome arb_check(struct engine *engine, const struct command *cmd)
{
	if (!has_gen12_flag(engine, cmd, MI_ARB_SETS_PRE_PARSER))
		allow_preemption(engine);
	return NEXT;
}

static enum outcome arb_on_off(struct engine *engine, const struct command *cmd)
{
	engine->at.arbitration_off = !(cmd->dw[0] & MI_ARB_ENABLE);
	return NEXT;
}

static enum outcome math(struct engine *engine, const struct command *cmd)
{
	alu_run(engine_reg(engine, RING_GPR), cmd->dw + 1, cmd->length - 1);
	return NEXT;
}

static enum outcome semaphore_wait(struct engine *engine, const struct command *cmd)
{
	uint32_t a = __atomic_load_n(memory_operand(engine, cmd, 2), __ATOMIC_ACQUIRE);
	uint32_t b = cmd->dw[1];
	const bool passed[8] = { a > b, a >= b, a < b, a <= b, a == b, a != b };

	/* The driver polls a register only for the end of an invalidation, which takes no time. */
	if (has_gen12_flag(engine, cmd, MI_SEMAPHORE_OF_REGISTER))
		return NEXT;

	allow_preemption(engine);
	return passed[MI_SEMAPHORE_COMPARE(cmd->dw[0])] ? NEXT : RETRY;
}

static enum outcome store_data_imm(struct engine *engine, const struct command *cmd)
{
	uint64_t address = address_at(cmd, 1);

	for (unsigned int i = 3; i < cmd->length; i++, address += 4)
		*memory(engine, cmd->dw[0] & MI_USE_GGTT, address) = cmd->dw[i];

	/* Just before a batch, i915's ring stores the request's seqno less one. */
	if (!engine->at.in_batch)
		engine->at.seqno = cmd->dw[3] + 1;
	return NEXT;
}

static enum outcome load_register_imm(struct engine *engine, const struct command *cmd)
{
	for (unsigned int i = 1; i + 1 < cmd->length; i += 2)
		*destination(engine, cmd, i) = cmd->dw[i + 1];
	return NEXT;
}

static enum outcome load_register_mem(struct engine *engine, const struct command *cmd)
{
	*destination(engine, cmd, 1) = *memory_operand(engine, cmd, 2);
	return NEXT;
}

static enum outcome load_register_reg(struct engine *engine, const struct command *cmd)
{
	uint32_t source = register_operand(engine, cmd, 1, MI_RELATIVE_SOURCE);

	*destination(engine, cmd, 2) = registers_read(engine->gpu, source);
	return NEXT;
}

static enum outcome store_register_mem(struct engine *engine, const struct command *cmd)
{
	uint32_t source = register_operand(engine, cmd, 1, MI_RELATIVE_DESTINATION);

	*memory_operand(engine, cmd, 2) = registers_read(engine->gpu, source);
	return NEXT;
}

/* The write that ends a flush. @control holds the operation and the status-page flag. */
static void post_sync(struct engine *engine, uint32_t control, bool ggtt, uint64_t address,
		      uint32_t immediate)
{
	if (control & MI_STORE_INDEX) {
		uint32_t page = ggtt ? *engine_reg(engine, RING_HWS_PGA) : engine->descriptor;

		address = (page & -GPU_PAGE_SIZE) + address % GPU_PAGE_SIZE;
		ggtt = true;
	}

	if (MI_POST_SYNC(control) == POST_SYNC_TIMESTAMP) {
		uint64_t now = clock_ticks();

		*memory(engine, ggtt, address) = now;
		*memory(engine, ggtt, address + 4) = now >> 32;
	} else if (MI_POST_SYNC(control) != POST_SYNC_NONE) {
		__atomic_store_n(memory(engine, ggtt, address), immediate, __ATOMIC_RELEASE);
	}
}

static enum outcome flush_dw(struct engine *engine, const struct command *cmd)
{
	post_sync(engine, cmd->dw[0], cmd->dw[1] & MI_FLUSH_DW_USE_GGTT,
		  address_at(cmd, 1) & ~(uint64_t)MI_FLUSH_DW_USE_GGTT, cmd->dw[3]);
	return NEXT;
}

static enum outcome batch_buffer_start(struct engine *engine, const struct command *cmd)
{
	struct position *at = &engine->at;

	if ((cmd->dw[0] & MI_BATCH_PREDICATED) &&
	    !(*engine_reg(engine, RING_PREDICATE_RESULT_1) & 1))
		return NEXT;

	if (at->in_batch && (cmd->dw[0] & MI_BATCH_SECOND_LEVEL) && !at->return_address)
		at->return_address = at->batch_address;
	at->batch_address = address_at(cmd, 1);
	at->batch_in_ppgtt = cmd->dw[0] & MI_BATCH_PPGTT;
	if (at->in_batch)
		return YIELD; /* most likely a loop */

	at->in_batch = true;
	at->tag = 0;
	log_batch(engine, "start");
	return NEXT;
}

static enum outcome batch_buffer_end(struct engine *engine, const struct command *cmd)
{
	struct position *at = &engine->at;

	(void)cmd;
	if (at->return_address) {
		at->batch_address = at->return_address;
		at->return_address = 0;
		return NEXT;
	}
	if (at->in_batch)
		log_batch(engine, "end");
	at->in_batch = false;
	return NEXT;
}

/* A draw, or a frame of video, produces nothing but takes time. */
static enum outcome draw(struct engine *engine)
{
	uint64_t now_ticks = context_ticks(engine);
	struct position *at = &engine->at;

	allow_preemption(engine);
	at->drawn_ticks = at->drawn_ticks ?: now_ticks + engine->gpu->draw_ticks;
	if (now_ticks < at->drawn_ticks)
		return RETRY;
	at->drawn_ticks = 0;
	return YIELD;
}

static enum outcome cond_batch_buffer_end(struct engine *engine, const struct command *cmd)
{
	return *memory_operand(engine, cmd, 2) > cmd->dw[1] ? NEXT : batch_buffer_end(engine, cmd);
}

static enum outcome (*const mi_commands[MI_OPCODE_COUNT])(struct engine *,
							  const struct command *) = {
	[MI_NOOP] = noop,
	[MI_USER_INTERRUPT] = user_interrupt,
	[MI_ARB_CHECK] = arb_check,
	[MI_ARB_ON_OFF] = arb_on_off,
	[MI_BATCH_BUFFER_END] = batch_buffer_end,
	[MI_MATH] = math,
	[MI_SEMAPHORE_WAIT] = semaphore_wait,
	[MI_STORE_DATA_IMM] = store_data_imm,
	[MI_LOAD_REGISTER_IMM] = load_register_imm,
	[MI_STORE_REGISTER_MEM] = store_register_mem,
	[MI_FLUSH_DW] = flush_dw,
	[MI_LOAD_REGISTER_MEM] = load_register_mem,
	[MI_LOAD_REGISTER_REG] = load_register_reg,
	[MI_BATCH_BUFFER_START] = batch_buffer_start,
	[MI_COND_BATCH_BUFFER_END] = cond_batch_buffer_end,
};

static enum outcome execute(struct engine *engine, const struct command *cmd)
{
	uint32_t header = cmd->dw[0];

	if (COMMAND_TYPE(header) == COMMAND_TYPE_MI && mi_commands[header >> MI_OPCODE_SHIFT])
		return mi_commands[header >> MI_OPCODE_SHIFT](engine, cmd);

	switch (GFX_OPCODE(header)) {
	case GFX_PIPE_CONTROL:
		post_sync(engine, cmd->dw[1], cmd->dw[1] & PIPE_CONTROL_USE_GGTT,
			  address_at(cmd, 2), cmd->dw[4]);
		return NEXT;
	case GFX_3DPRIMITIVE:
		return draw(engine);
	case GFX_MFX_PIPE_MODE_SELECT: /* the render engine has another command of this number */
		return engine->info->class == CLASS_RENDER ? NEXT : draw(engine);
	default:
		return NEXT;
	}
}

static unsigned int command_length(uint32_t header)
{
	uint32_t mask = COMMAND_LENGTH_MASK;

	if (COMMAND_TYPE(header) == COMMAND_TYPE_MI) {
		if (header >> MI_OPCODE_SHIFT < MI_FIRST_WITH_LENGTH)
			return 1;
		if (header >> MI_OPCODE_SHIFT == MI_FLUSH_DW)
			mask = MI_FLUSH_DW_LENGTH_MASK;
		if (header >> MI_OPCODE_SHIFT == MI_STORE_DATA_IMM)
			mask = MI_STORE_LENGTH_MASK;
	} else if (COMMAND_TYPE(header) == COMMAND_TYPE_3D &&
		   GFX_SUBTYPE(header) == GFX_SUBTYPE_SINGLE) {
		return 1;
	}
	return (header & mask) + COMMAND_LENGTH_BIAS;
}

static uint32_t fetch_dword(struct engine *engine, unsigned int index)
{
	const struct position *at = &engine->at;

	if (at->in_batch)
		return *memory(engine, !at->batch_in_ppgtt, at->batch_address + 4ull * index);
	return context_ring_dword(engine, engine->head + 4 * index);
}

static void advance(struct engine *engine, int bytes)
{
	if (engine->at.in_batch)
		engine->at.batch_address += bytes;
	else
		engine->head = (engine->head + bytes) % context_ring_size(engine);
}

/* The operands that a short command lacks are 0. */
static void fetch(struct engine *engine, struct command *cmd)
{
	memset(cmd->dw, 0, OPERANDS_MAX * sizeof(*cmd->dw));
	cmd->dw[0] = fetch_dword(engine, 0);
	cmd->length = command_length(cmd->dw[0]);
	for (unsigned int i = 1; i < cmd->length; i++)
		cmd->dw[i] = fetch_dword(engine, i);
}

/* The batch that a context's image names, which runs each time that the context is switched in. */
void streamer_run_restore_batch(struct engine *engine, uint32_t address)
{
	struct command cmd;

	engine->at = (struct position){ address, .in_batch = true };
	while (engine->at.batch_address - address < BATCH_PAGE_BYTES) {
		fetch(engine, &cmd);
		if (cmd.dw[0] >> MI_OPCODE_SHIFT == MI_BATCH_BUFFER_END)
			return;
		advance(engine, 4 * (int)cmd.length);
		execute(engine, &cmd);
	}
	errx(1, "the context's restore batch at %#x has no end within a page", address);
}

/* One by one, a batch of these would take all of the CPU that the model shares with the guest. */
static bool skip_page_of_noops(struct engine *engine)
{
	static const uint32_t noops[BATCH_PAGE_BYTES / sizeof(uint32_t)];
	const struct position *at = &engine->at;
	size_t bytes = sizeof(noops) - at->batch_address % sizeof(noops);
	const uint32_t *first;

	if (!at->in_batch || bytes < sizeof(noops) / 2)
		return false;
	/* Where nothing is mapped, one word stands for every address. */
	first = memory(engine, !at->batch_in_ppgtt, at->batch_address);
	if (first + 1 != memory(engine, !at->batch_in_ppgtt, at->batch_address + sizeof(*first)) ||
	    memcmp(first, noops, bytes) != 0)
		return false;
	advance(engine, (int)bytes);
	return true;
}

/* Runs one command. Returns false when the engine should rest before the next. */
bool streamer_step(struct engine *engine)
{
	enum outcome outcome;
	struct command cmd;
	int bytes;

	fetch(engine, &cmd);
	clock_count_command();
	bytes = 4 * (int)cmd.length;
	engine->preemptible = false;
	if (!cmd.dw[0] && skip_page_of_noops(engine))
		return false;
	advance(engine, bytes);
	outcome = execute(engine, &cmd);
	if (outcome == RETRY)
		advance(engine, -bytes);
	return outcome == NEXT;
}
