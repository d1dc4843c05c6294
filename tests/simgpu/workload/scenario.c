// SPDX-License-Identifier: MIT
#include "scenario.h"

#include <err.h>
#include <pthread.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "batch.h"

#define TILE_STRIDE	512
#define DROP_SHRINK_ALL 0x20

static const struct gem_engine *const render = &gem_engines[0], *const copy = &gem_engines[1];

static void init_empty(struct batch *batch, int fd, const struct gem_engine *engine)
{
	batch_init(batch, fd, engine);
	batch_end(batch);
}

void scenario_objects(int fd, unsigned int count)
{
	uint32_t context = gem_context_create(fd, 0);
	struct batch batch;

	init_empty(&batch, fd, render);
	while (count--) {
		uint32_t buffer = gem_create(fd, PLAIN_BUFFER_SIZE);

		gem_set_domain(fd, buffer, I915_GEM_DOMAIN_GTT);
		batch_submit(&batch, context, buffer);
		gem_set_domain(fd, buffer, I915_GEM_DOMAIN_CPU);
		gem_close(fd, buffer);
	}
	batch_free(&batch);
	gem_context_destroy(fd, context);
}

static bool main_thread_is_in_ioctl(void)
{
	char path[64], expected[16], call[16] = "";
	FILE *file;

	snprintf(path, sizeof(path), "/proc/self/task/%d/syscall", getpid());
	snprintf(expected, sizeof(expected), "%d ", SYS_ioctl);
	file = fopen(path, "re");
	if (!file || !fgets(call, sizeof(call), file))
		err(1, "cannot read %s", path);
	fclose(file);
	return !strncmp(call, expected, strlen(expected));
}

/* The file says "running" until the thread sleeps, and by then its wait has begun. */
static void *stop_when_awaited(void *batch)
{
	while (!main_thread_is_in_ioctl())
		usleep(1000);
	batch_stop_spinning(batch);
	return NULL;
}

void scenario_requests(int fd, unsigned int count)
{
	for (unsigned int i = 0; i < count * GEM_ENGINE_COUNT; i++) {
		struct batch batch;
		pthread_t stopper;

		batch_init(&batch, fd, &gem_engines[i % GEM_ENGINE_COUNT]);
		batch_spin(&batch, true);
		batch_submit(&batch, 0, 0);
		batch_wait_until_spinning(&batch);
		if (pthread_create(&stopper, NULL, stop_when_awaited, &batch))
			errx(1, "cannot start a thread");
		gem_wait(fd, batch.handle);
		pthread_join(stopper, NULL);
		batch_free(&batch);
	}
}

void scenario_burst(int fd, unsigned int count)
{
	struct batch batch;

	init_empty(&batch, fd, render);
	while (count--)
		batch_submit(&batch, 0, 0);
	gem_wait(fd, batch.handle);
	batch_free(&batch);
}

void scenario_fence(int fd)
{
	struct drm_i915_gem_set_tiling tiling = {
		.handle = gem_create(fd, TILED_BUFFER_SIZE),
		.tiling_mode = I915_TILING_X,
		.stride = TILE_STRIDE,
	};
	volatile uint32_t *map;

	GEM_IOCTL(fd, GEM_SET_TILING, &tiling);
	map = gem_map(fd, tiling.handle, TILED_BUFFER_SIZE, I915_MMAP_OFFSET_GTT);
	map[3 * GEM_PAGE_SIZE / 4] = 1;
	munmap((void *)map, TILED_BUFFER_SIZE);
	gem_close(fd, tiling.handle);
}

void scenario_evict(int fd)
{
	uint32_t context = gem_context_create(fd, 0);
	struct batch batches[2];

	for (int i = 0; i < 2; i++) {
		init_empty(&batches[i], fd, render);
		batches[i].address = batches[0].address;
		batch_submit(&batches[i], context, 0);
		gem_wait(fd, batches[i].handle);
	}
	batch_free(&batches[0]);
	batch_free(&batches[1]);
	gem_context_destroy(fd, context);
}

void scenario_shrink(unsigned int card)
{
	char path[64];
	FILE *file;

	snprintf(path, sizeof(path), "/sys/kernel/debug/dri/%u/i915_gem_drop_caches", card);
	file = fopen(path, "we");
	if (!file || fprintf(file, "%d", DROP_SHRINK_ALL) < 0 || fclose(file))
		err(1, "cannot write %s", path);
}

static void overtake(int fd, const struct gem_engine *engine, bool preemptible)
{
	uint32_t low = gem_context_create(fd, I915_CONTEXT_MIN_USER_PRIORITY);
	uint32_t high = gem_context_create(fd, I915_CONTEXT_MAX_USER_PRIORITY);
	struct batch spinner, urgent;

	batch_init(&spinner, fd, engine);
	batch_spin(&spinner, preemptible);
	batch_submit(&spinner, low, 0);
	batch_wait_until_spinning(&spinner);

	init_empty(&urgent, fd, engine);
	batch_submit(&urgent, high, 0);
	gem_wait(fd, urgent.handle);

	batch_stop_spinning(&spinner);
	gem_wait(fd, spinner.handle);
	batch_free(&spinner);
	batch_free(&urgent);
	gem_context_destroy(fd, low);
	gem_context_destroy(fd, high);
}

void scenario_preempt(int fd)
{
	overtake(fd, render, true);
}

void scenario_hang(int fd)
{
	overtake(fd, copy, false);
}
