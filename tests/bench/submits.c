// SPDX-License-Identifier: MIT
/*
 * In a guest under --icount, submits empty batches and waits for each. Prints the instructions that
 * the whole machine spent on one: the time that passed, less what an idle thread was left with.
 */
#include <pthread.h>
#include <sched.h>
#include <stdio.h>

#include "../selftests/lib/capture.h"
#include "../simgpu/workload/batch.h"
#include "base/util.h"

#define WARM_UP_ROUNDS	  500
#define ROUNDS		  6000
#define LOOP_INSTRUCTIONS 2

static volatile uint64_t idle_loops;

static void *idle(void *unused)
{
	sched_setscheduler(0, SCHED_IDLE, &(struct sched_param){ 0 });
	__asm__ volatile("1: incq %0; jmp 1b" : "+m"(idle_loops));
	return unused;
}

static uint64_t busy_instructions(void)
{
	return monotonic_ns() - LOOP_INSTRUCTIONS * idle_loops;
}

static uint64_t cost_of(const struct batch *batch, int rounds)
{
	uint64_t before = busy_instructions();

	for (int i = 0; i < rounds; i++) {
		batch_submit(batch, 0, 0);
		gem_wait(batch->fd, batch->handle);
	}
	return (busy_instructions() - before) / rounds;
}

int main(void)
{
	struct batch batch;

	batch_init(&batch, gem_open(0), gem_engines);
	batch_end(&batch);
	EXPECT(!pthread_create(&(pthread_t){ 0 }, NULL, idle, NULL));
	cost_of(&batch, WARM_UP_ROUNDS);
	printf("%lu\n", cost_of(&batch, ROUNDS));
	return 0;
}
