// SPDX-License-Identifier: MIT
#include "scenario.h"

#include <err.h>
#include <linux/dma-buf.h>
#include <poll.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>
#include <xf86drm.h>

#include "batch.h"
#include "fences.h"
#include "xe.h"

#define TILE_STRIDE	512
#define DROP_SHRINK_ALL 0x20

static const struct gem_engine *const render = &gem_engines[0], *const copy = &gem_engines[1];

static void init_empty(struct batch *batch, int fd, const struct gem_engine *engine)
{
	batch_init(batch, fd, engine);
	batch_end(batch);
}

/* i915 binds a request's buffers itself. With no @buffer, this unbinds. */
static void bind_on_xe(int fd, uint32_t buffer)
{
	if (gpu_is_xe(fd) && gpu_bind(fd, xe_vm(fd), buffer, 1ull << 39, PLAIN_BUFFER_SIZE))
		errx(1, "cannot bind a buffer");
}

void scenario_objects(int fd, unsigned int count)
{
	uint32_t context = gem_context_create(fd, 0);
	struct batch batch;

	init_empty(&batch, fd, render);
	while (count--) {
		uint32_t buffer = gem_create(fd, PLAIN_BUFFER_SIZE);

		gem_set_domain(fd, buffer, I915_GEM_DOMAIN_GTT);
		bind_on_xe(fd, buffer);
		batch_submit(&batch, context, buffer);
		gem_set_domain(fd, buffer, I915_GEM_DOMAIN_CPU);
		bind_on_xe(fd, 0);
		gem_close(fd, buffer);
	}
	batch_free(&batch);
	gem_context_destroy(fd, context);
}

struct awaited {
	struct batch batch;
	pid_t waiter;
};

/* Not its "syscall" file: reading that of a thread in this wait upsets Linux 7.3's pressure accounts. */
static bool is_waiting_for_a_request(pid_t thread)
{
	char path[64], function[64] = "";
	FILE *file;

	snprintf(path, sizeof(path), "/proc/self/task/%d/wchan", thread);
	file = fopen(path, "re");
	if (!file || !fgets(function, sizeof(function), file))
		err(1, "cannot read %s", path);
	fclose(file);
	return strstr(function, "i915_request_wait") || strstr(function, "drm_syncobj_array_wait");
}

static void *stop_when_awaited(void *data)
{
	const struct awaited *awaited = data;

	while (!is_waiting_for_a_request(awaited->waiter))
		usleep(1000);
	batch_stop_spinning(&awaited->batch);
	return NULL;
}

void scenario_requests(int fd, unsigned int count)
{
	for (unsigned int i = 0; i < count * GEM_ENGINE_COUNT; i++) {
		struct awaited awaited = { .waiter = gettid() };
		pthread_t stopper;

		batch_start_spinner(&awaited.batch, fd, &gem_engines[i % GEM_ENGINE_COUNT], 0);
		if (pthread_create(&stopper, NULL, stop_when_awaited, &awaited))
			errx(1, "cannot start a thread");
		gem_wait(fd, awaited.batch.handle);
		pthread_join(stopper, NULL);
		batch_free(&awaited.batch);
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

void scenario_parallel(int fd, unsigned int count, uint32_t microseconds)
{
	uint32_t context = gem_parallel_context_create(fd);
	struct batch pair[2];

	for (int i = 0; i < 2; i++) {
		batch_init(&pair[i], fd, &gem_mapped_video);
		batch_run_for(&pair[i], microseconds >> i);
	}
	while (count--) {
		batch_submit_pair(pair, context);
		gem_wait(fd, pair->handle);
	}
	batch_free(&pair[0]);
	batch_free(&pair[1]);
	gem_context_destroy(fd, context);
}

void scenario_spin(int fd)
{
	struct batch spinner;
	sigset_t signals;

	sigemptyset(&signals);
	sigaddset(&signals, SIGTERM);
	sigprocmask(SIG_BLOCK, &signals, NULL);
	batch_start_spinner(&spinner, fd, render, 0);
	sigwaitinfo(&signals, NULL);
	batch_stop_spinning(&spinner);
	gem_wait(fd, spinner.handle);
	batch_free(&spinner);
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

/* Returns the exit status of a child that has run @batch, after @in_fence, and waited for it. */
static int view(const struct batch *batch, int in_fence)
{
	int status = 1;

	if (!fork()) {
		prctl(PR_SET_NAME, "viewer");
		_exit(poll(&(struct pollfd){ .fd = batch_submit_fenced(batch, 0, in_fence),
					     .events = POLLIN },
			   1, -1) != 1);
	}
	wait(&status);
	return status;
}

static void prepare_chain(struct batch batches[3], unsigned int card, uint32_t microseconds)
{
	static const char *const engines[] = { "vcs0", "vecs0", "rcs0" };

	for (int i = 0; i < 3; i++) {
		batch_init(&batches[i], gem_open(card), gem_engine_called(engines[i]));
		batch_run_for(&batches[i], microseconds >> i);
		/* A slow guest takes longer over this than the first batch runs. */
		if (gpu_is_xe(batches[i].fd))
			xe_queue(batches[i].fd, 0, batches[i].engine->class);
	}
}

void scenario_chain(unsigned int card, uint32_t microseconds)
{
	struct dma_buf_export_sync_file filtered = { .flags = DMA_BUF_SYNC_RW };
	struct batch batches[3];
	uint32_t handles[2];
	int frame, status;

	prepare_chain(batches, card, microseconds);
	handles[0] = gem_create(batches[0].fd, GEM_PAGE_SIZE);
	frame = dma_buf_export(batches[0].fd, handles[0]);
	if (drmPrimeFDToHandle(batches[1].fd, frame, &handles[1]))
		err(1, "cannot import a buffer");

	for (int i = 0; i < 2; i++) {
		if (!fork()) {
			prctl(PR_SET_NAME, i ? "filter" : "decoder");
			batch_submit(&batches[i], 0, handles[i]);
			_exit(0);
		}
		wait(&status);
	}
	if (ioctl(frame, DMA_BUF_IOCTL_EXPORT_SYNC_FILE, &filtered) ||
	    view(&batches[2], filtered.fd))
		errx(1, "the chain did not run");
}

/* Returns in a new process of that name. The caller's own process ends when the new one does. */
static void go_on_as(const char *name)
{
	int status = 1;

	if (fork()) {
		wait(&status);
		_exit(!!status);
	}
	prctl(PR_SET_NAME, name);
}

void scenario_fenced_chain(unsigned int card, uint32_t microseconds)
{
	struct batch batches[3];
	int decoded;

	prepare_chain(batches, card, microseconds);
	go_on_as("decoder");
	decoded = batch_submit_fenced(&batches[0], 0, -1);
	go_on_as("filter");
	if (view(&batches[2], batch_submit_fenced(&batches[1], 0, decoded)))
		errx(1, "the chain did not run");
}
