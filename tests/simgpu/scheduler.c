// SPDX-License-Identifier: MIT
/* The thread that runs the engines, and their reset. */
#include <sys/prctl.h>
#include <unistd.h>

#include "gpu.h"

#define POLL_US 100

void scheduler_init(struct gpu *gpu)
{
	for_each_engine(engine, gpu)
		scheduler_reset(engine);
	gpu->idle_since_ns = clock_ns();
}

void scheduler_reset(struct engine *engine)
{
	if (engine->at.in_batch)
		log_batch(engine, "reset");
	*engine = (struct engine){ engine->info, .gpu = engine->gpu };
	*engine_reg(engine, RING_MI_MODE) = 0;
	engine->gpu->model->submission->engine_was_reset(engine);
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
		bool busy;

		clock_begin_turn();
		oa_advance(gpu);
		busy = gpu->model->submission->take_turn(gpu);
		clock_end_turn();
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
