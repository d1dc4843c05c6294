// SPDX-License-Identifier: MIT
#include "batch.h"

#include <err.h>
#include <sys/mman.h>
#include <unistd.h>

#include "../commands.h"

#define BATCH_SPACING	 (1ull << 20)
#define FIRST_ADDRESS	 (1ull << 31)
#define SCRATCH_DWORD	 (GEM_PAGE_SIZE / 4 - 2)
#define KEEP_GOING_DWORD (SCRATCH_DWORD - 2)
#define START_TIMEOUT_S	 30

/* From Gen11, these make a register's offset relative to the engine. */
#define RELATIVE_DESTINATION BIT(19)
#define RELATIVE_SOURCE	     BIT(18)

#define GPR(n) (RING_GPR + 8 * (n))

#define emit(batch, ...)                                                      \
	do {                                                                  \
		const uint32_t dwords[] = { __VA_ARGS__ };                    \
		for (size_t i = 0; i < sizeof(dwords) / sizeof(*dwords); i++) \
			*(batch)->next++ = dwords[i];                         \
	} while (0)

/* Batches lie below 4 GiB, so the upper half of each address is 0. */
static uint32_t address_of(const struct batch *batch, const uint32_t *dword)
{
	return batch->address + 4 * (dword - batch->map);
}

void batch_init(struct batch *batch, int fd, const struct gem_engine *engine)
{
	*batch = (struct batch){ fd, engine, .handle = gem_create(fd, GEM_PAGE_SIZE) };
	batch->address = FIRST_ADDRESS + batch->handle * BATCH_SPACING;
	batch->map = gem_map(fd, batch->handle, GEM_PAGE_SIZE, I915_MMAP_OFFSET_WC);
	batch->next = batch->map;
	emit(batch, MI_NOOP_SET_ID | (getpid() & MI_NOOP_ID_MASK));
}

void batch_end(struct batch *batch)
{
	emit(batch, MI(MI_BATCH_BUFFER_END, 1));
}

static void jump_to_loop(struct batch *batch)
{
	emit(batch, MI(MI_BATCH_BUFFER_START, 3) | MI_BATCH_PPGTT, address_of(batch, batch->loop),
	     0);
}

static bool has_relative_registers(int fd)
{

	int device = gem_parameter(fd, I915_PARAM_CHIPSET_ID);

	switch (device >> 8) {
	case 0x0a: /* Broxton */
	case 0x16: /* Broadwell */
	case 0x19: /* Skylake */
	case 0x1a:
	case 0x22: /* Cherryview */
	case 0x31: /* Gemini Lake */
	case 0x3e: /* Coffee Lake */
	case 0x59: /* Kaby Lake */
	case 0x5a:
	case 0x87:
	case 0x9b: /* Comet Lake */
		return false;
	default:
		return true;
	}
}

/* Loops on the context's own clock, which stands still while the batch is preempted. */
void batch_run_for(struct batch *batch, uint32_t microseconds)
{
	uint64_t hz = gem_parameter(batch->fd, I915_PARAM_CS_TIMESTAMP_FREQUENCY);
	uint32_t scratch = address_of(batch, batch->map + SCRATCH_DWORD);
	bool relative = has_relative_registers(batch->fd);
	uint32_t base = relative ? 0 : batch->engine->mmio_base;
	uint32_t to = relative ? RELATIVE_DESTINATION : 0;
	uint32_t copy = MI(MI_LOAD_REGISTER_REG, 3) | to | (relative ? RELATIVE_SOURCE : 0);

	emit(batch, copy, base + RING_CTX_TIMESTAMP, base + GPR(0));
	batch->loop = batch->next;
	emit(batch, MI(MI_ARB_CHECK, 1));
	emit(batch, copy, base + RING_CTX_TIMESTAMP, base + GPR(1));

	/* The batch ends when memory is no more than a constant, so compare inverses. */
	emit(batch, MI(MI_MATH, 5), ALU(ALU_LOAD, ALU_SRCA, 1), ALU(ALU_LOAD, ALU_SRCB, 0),
	     ALU(ALU_SUB, 0, 0), ALU(ALU_STOREINV, 1, ALU_ACCU));
	emit(batch, MI(MI_STORE_REGISTER_MEM, 4) | to, base + GPR(1), scratch, 0);
	emit(batch, MI(MI_COND_BATCH_BUFFER_END, 4) | MI_COND_COMPARE,
	     ~(uint32_t)(microseconds * hz / 1000000), scratch, 0);
	jump_to_loop(batch);
}

/* The end is a flag in memory, because Gen9's copy engine runs a copy of the commands. */
void batch_spin(struct batch *batch, bool preemptible)
{
	batch->map[KEEP_GOING_DWORD] = 1;
	emit(batch, MI(MI_STORE_DATA_IMM, 4), address_of(batch, batch->map + SCRATCH_DWORD), 0, 1);
	batch->loop = batch->next;
	emit(batch, preemptible ? MI(MI_ARB_CHECK, 1) : MI(MI_NOOP, 1));
	emit(batch, MI(MI_COND_BATCH_BUFFER_END, 4) | MI_COND_COMPARE, 0,
	     address_of(batch, batch->map + KEEP_GOING_DWORD), 0);
	jump_to_loop(batch);
}

void batch_wait_until_spinning(const struct batch *batch)
{
	for (int ms = 0; !__atomic_load_n(batch->map + SCRATCH_DWORD, __ATOMIC_ACQUIRE); ms++) {
		if (ms > START_TIMEOUT_S * 1000)
			errx(1, "a batch on %s never started", batch->engine->name);
		usleep(1000);
	}
}

void batch_stop_spinning(const struct batch *batch)
{
	__atomic_store_n(batch->map + KEEP_GOING_DWORD, 0, __ATOMIC_SEQ_CST);
}

void batch_submit(const struct batch *batch, uint32_t context, uint32_t written)
{
	struct drm_i915_gem_exec_object2 objects[] = {
		{ .handle = written, .flags = EXEC_OBJECT_WRITE },
		{ .handle = batch->handle, .offset = batch->address, .flags = EXEC_OBJECT_PINNED },
	};
	struct drm_i915_gem_execbuffer2 submit = {
		.buffers_ptr = (uintptr_t)(written ? objects : objects + 1),
		.buffer_count = written ? 2 : 1,
		.flags = batch->engine->ring | I915_EXEC_NO_RELOC,
		.rsvd1 = context,
	};

	GEM_IOCTL(batch->fd, GEM_EXECBUFFER2, &submit);
}

void batch_free(struct batch *batch)
{
	munmap(batch->map, GEM_PAGE_SIZE);
	gem_close(batch->fd, batch->handle);
}
