/* SPDX-License-Identifier: MIT */
/* Batches that take a known time. Each carries our pid as its tag in the simulator's log. */
#ifndef SIMGPU_WORKLOAD_BATCH_H
#define SIMGPU_WORKLOAD_BATCH_H

#include "gem.h"

struct batch {
	int fd;
	const struct gem_engine *engine;
	uint32_t handle;
	uint64_t address;
	uint32_t *map;
	uint32_t *next;
	uint32_t *loop; /* where the jump at the end goes */
	bool holds_engine; /* its timed loop gives no chance of preemption */
	struct i915_span_batch *spans; /* or NULL */
};

/* Before Gen11 a batch names a register by its engine, so one that may run on either cannot time itself. */
bool batch_can_time_itself(const struct batch *batch);

/* Starts an empty batch. The three functions after this each finish it. */
void batch_init(struct batch *batch, int fd, const struct gem_engine *engine);
void batch_end(struct batch *batch);
void batch_run_for(struct batch *batch, uint32_t microseconds);
void batch_spin(struct batch *batch, bool preemptible);

/* Empties a batch that has run. */
void batch_rewind(struct batch *batch);

/*
 * After these the batch goes on. A hold lasts until batch_stop_spinning(), and is
 * for Gen9's copy engine, where the kernel allows no branch that a delay could use.
 */
void batch_delay(struct batch *batch, uint32_t microseconds);
void batch_hold(struct batch *batch);

/* @written is a buffer that the batch is said to write, or 0. */
void batch_submit(const struct batch *batch, uint32_t context, uint32_t written);
/* It starts after the sync_file @in_fence, unless that is -1. Returns a sync_file for its end. */
int batch_submit_fenced(const struct batch *batch, uint32_t context, int in_fence);
/* Only on xe. Submits it, and waits for it. */
void batch_run_with_user_fence(const struct batch *batch, uint32_t context);
/* For a context from gem_parallel_context_create(). */
void batch_submit_pair(const struct batch pair[2], uint32_t context);
void batch_wait_until_spinning(const struct batch *batch);
/* Makes a preemptible spinner, submits it, and waits until it spins. */
void batch_start_spinner(struct batch *batch, int fd, const struct gem_engine *engine,
			 uint32_t context);
void batch_stop_spinning(const struct batch *batch);
void batch_free(struct batch *batch);

#endif
