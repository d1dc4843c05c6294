// SPDX-License-Identifier: MIT
#include "batch.h"

#include <err.h>
#include <errno.h>
#include <i915_span.h>
#include <sys/mman.h>
#include <unistd.h>

#include "../commands.h"
#include "xe.h"

#define BATCH_SPACING	 (1ull << 20)
#define FIRST_ADDRESS	 (1ull << 31)
#define SCRATCH_DWORD	 (GEM_PAGE_SIZE / 4 - 2)
#define KEEP_GOING_DWORD (SCRATCH_DWORD - 2)
#define USER_FENCE_DWORD (SCRATCH_DWORD - 4)
#define START_TIMEOUT_S	 30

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
	batch_rewind(batch);
	if (gpu_is_xe(fd) &&
	    (errno = -gpu_bind(fd, xe_vm(fd), batch->handle, batch->address, GEM_PAGE_SIZE)))
		err(1, "cannot bind a batch");
}

void batch_rewind(struct batch *batch)
{
	batch->map[SCRATCH_DWORD] = 0;
	batch->next = batch->map;
	emit(batch, MI_NOOP_SET_ID | (getpid() & MI_NOOP_ID_MASK));
}

void batch_end(struct batch *batch)
{
	emit(batch, MI(MI_BATCH_BUFFER_END, 1));
}

static void jump_to_loop(struct batch *batch, uint32_t flags)
{
	emit(batch, MI(MI_BATCH_BUFFER_START, 3) | MI_BATCH_PPGTT | flags,
	     address_of(batch, batch->loop), 0);
}

static bool has_relative_registers(int fd)
{
	int device = gpu_is_xe(fd) ? 0 : gem_parameter(fd, I915_PARAM_CHIPSET_ID);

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

bool batch_can_time_itself(const struct batch *batch)
{
	return batch->engine->mmio_base || has_relative_registers(batch->fd);
}

struct registers {
	uint32_t base;
	uint32_t to; /* a flag for a command that names one */
	uint32_t copy; /* the command that copies one to another */
};

static struct registers registers_of(const struct batch *batch)
{
	if (has_relative_registers(batch->fd))
		return (struct registers){ 0, MI_RELATIVE_DESTINATION,
					   MI(MI_LOAD_REGISTER_REG, 3) | MI_RELATIVE_DESTINATION |
						   MI_RELATIVE_SOURCE };
	return (struct registers){ batch->engine->mmio_base, 0, MI(MI_LOAD_REGISTER_REG, 3) };
}

static uint32_t ticks_of(const struct batch *batch, uint64_t microseconds)
{
	return microseconds * gpu_timestamp_hz(batch->fd) / 1000000;
}

/* GPR 0 has the context's own clock at the start, and 1 now. It stands still during preemption. */
static void begin_timed_loop(struct batch *batch, const struct registers *at)
{
	emit(batch, at->copy, at->base + RING_CTX_TIMESTAMP, at->base + GPR(0));
	batch->loop = batch->next;
	emit(batch, batch->holds_engine ? MI(MI_NOOP, 1) : MI(MI_ARB_CHECK, 1));
	emit(batch, at->copy, at->base + RING_CTX_TIMESTAMP, at->base + GPR(1));
}

void batch_run_for(struct batch *batch, uint32_t microseconds)
{
	uint32_t scratch = address_of(batch, batch->map + SCRATCH_DWORD);
	const struct registers at = registers_of(batch);

	begin_timed_loop(batch, &at);
	/* The batch ends when memory is no more than a constant, so compare inverses. */
	emit(batch, MI(MI_MATH, 5), ALU(ALU_LOAD, ALU_SRCA, 1), ALU(ALU_LOAD, ALU_SRCB, 0),
	     ALU(ALU_SUB, 0, 0), ALU(ALU_STOREINV, 1, ALU_ACCU));
	emit(batch, MI(MI_STORE_REGISTER_MEM, 4) | at.to, at.base + GPR(1), scratch, 0);
	emit(batch, MI(MI_COND_BATCH_BUFFER_END, 4) | MI_COND_COMPARE,
	     ~ticks_of(batch, microseconds), scratch, 0);
	jump_to_loop(batch, 0);
}

void batch_delay(struct batch *batch, uint32_t microseconds)
{
	const struct registers at = registers_of(batch);

	emit(batch, MI(MI_LOAD_REGISTER_IMM, 9) | at.to, at.base + GPR(0) + 4, 0,
	     at.base + GPR(1) + 4, 0, at.base + GPR(2), ticks_of(batch, microseconds),
	     at.base + GPR(2) + 4, 0);
	begin_timed_loop(batch, &at);
	emit(batch, MI(MI_MATH, 9), ALU(ALU_LOAD, ALU_SRCA, 1), ALU(ALU_LOAD, ALU_SRCB, 0),
	     ALU(ALU_SUB, 0, 0), ALU(ALU_STORE, 3, ALU_ACCU), ALU(ALU_LOAD, ALU_SRCA, 3),
	     ALU(ALU_LOAD, ALU_SRCB, 2), ALU(ALU_SUB, 0, 0), ALU(ALU_STORE, 3, ALU_CF));
	emit(batch, at.copy, at.base + GPR(3), at.base + RING_PREDICATE_RESULT_1);
	jump_to_loop(batch, MI_BATCH_PREDICATED);
}

static void say_started(struct batch *batch)
{
	batch->map[KEEP_GOING_DWORD] = 1;
	emit(batch, MI(MI_STORE_DATA_IMM, 4), address_of(batch, batch->map + SCRATCH_DWORD), 0, 1);
}

void batch_hold(struct batch *batch)
{
	say_started(batch);
	emit(batch, MI(MI_SEMAPHORE_WAIT, 4) | MI_SEMAPHORE_POLL | MI_SEMAPHORE_EQUAL, 0,
	     address_of(batch, batch->map + KEEP_GOING_DWORD), 0);
}

/* The end is a flag in memory, because Gen9's copy engine runs a copy of the commands. */
void batch_spin(struct batch *batch, bool preemptible)
{
	say_started(batch);
	batch->loop = batch->next;
	emit(batch, preemptible ? MI(MI_ARB_CHECK, 1) : MI(MI_NOOP, 1));
	emit(batch, MI(MI_COND_BATCH_BUFFER_END, 4) | MI_COND_COMPARE, 0,
	     address_of(batch, batch->map + KEEP_GOING_DWORD), 0);
	jump_to_loop(batch, 0);
}

void batch_wait_until_spinning(const struct batch *batch)
{
	for (int ms = 0; !__atomic_load_n(batch->map + SCRATCH_DWORD, __ATOMIC_ACQUIRE); ms++) {
		if (ms > START_TIMEOUT_S * 1000)
			errx(1, "a batch on %s never started", batch->engine->name);
		usleep(1000);
	}
}

void batch_start_spinner(struct batch *batch, int fd, const struct gem_engine *engine,
			 uint32_t context)
{
	batch_init(batch, fd, engine);
	batch_spin(batch, true);
	batch_submit(batch, context, 0);
	batch_wait_until_spinning(batch);
}

void batch_stop_spinning(const struct batch *batch)
{
	__atomic_store_n(batch->map + KEEP_GOING_DWORD, 0, __ATOMIC_SEQ_CST);
}

static struct drm_i915_gem_exec_object2 object_of(const struct batch *batch)
{
	return (struct drm_i915_gem_exec_object2){ .handle = batch->handle,
						   .offset = batch->address,
						   .flags = EXEC_OBJECT_PINNED };
}

static struct xe_job job_of(const struct batch *batch, uint32_t context)
{
	return (struct xe_job){ context, batch->engine->class, batch->handle, batch->address,
				.in_fence = -1 };
}

void batch_run_with_user_fence(const struct batch *batch, uint32_t context)
{
	uint64_t *fence = (uint64_t *)(batch->map + USER_FENCE_DWORD);
	struct xe_job job = job_of(batch, context);

	*fence = 0;
	job.user_fence = address_of(batch, batch->map + USER_FENCE_DWORD);
	xe_submit(batch->fd, &job);
	xe_wait_for_user_fence(batch->fd, fence);
}

static int execute_on_xe(const struct batch *batch, uint32_t context, uint32_t written,
			 uint64_t flags, int in_fence)
{
	struct xe_job job = job_of(batch, context);

	job.written = written;
	job.in_fence = flags & I915_EXEC_FENCE_IN ? in_fence : -1;
	xe_submit(batch->fd, &job);
	return flags & I915_EXEC_FENCE_OUT ? xe_fence_of(batch->fd, batch->handle) : -1;
}

static int execute(const struct batch *batch, uint32_t context, uint32_t written, uint64_t flags,
		   int in_fence)
{
	struct drm_i915_gem_exec_object2 objects[3];
	struct drm_i915_gem_execbuffer2 submit = {
		.buffers_ptr = (uintptr_t)objects,
		.buffer_count = i915_span_batch_object(batch->spans, objects),
		.flags = batch->engine->ring | I915_EXEC_NO_RELOC | flags,
		.rsvd1 = context,
		.rsvd2 = (uint32_t)in_fence,
	};

	if (gpu_is_xe(batch->fd))
		return execute_on_xe(batch, context, written, flags, in_fence);
	if (written)
		objects[submit.buffer_count++] = (struct drm_i915_gem_exec_object2){
			.handle = written, .flags = EXEC_OBJECT_WRITE
		};
	objects[submit.buffer_count++] = object_of(batch);
	GEM_IOCTL(batch->fd, GEM_EXECBUFFER2_WR, &submit);
	return (int)(submit.rsvd2 >> 32);
}

void batch_submit(const struct batch *batch, uint32_t context, uint32_t written)
{
	execute(batch, context, written, 0, 0);
}

int batch_submit_fenced(const struct batch *batch, uint32_t context, int in_fence)
{
	return execute(batch, context, 0,
		       I915_EXEC_FENCE_OUT | (in_fence < 0 ? 0 : I915_EXEC_FENCE_IN), in_fence);
}

void batch_submit_pair(const struct batch pair[2], uint32_t context)
{
	const struct drm_i915_gem_exec_object2 objects[] = { object_of(pair), object_of(pair + 1) };
	struct drm_i915_gem_execbuffer2 submit = { .buffers_ptr = (uintptr_t)objects,
						   .buffer_count = 2,
						   .flags = I915_EXEC_NO_RELOC,
						   .rsvd1 = context };

	GEM_IOCTL(pair->fd, GEM_EXECBUFFER2, &submit);
}

void batch_free(struct batch *batch)
{
	if (gpu_is_xe(batch->fd))
		gpu_bind(batch->fd, xe_vm(batch->fd), 0, batch->address, GEM_PAGE_SIZE);
	munmap(batch->map, GEM_PAGE_SIZE);
	gem_close(batch->fd, batch->handle);
}
