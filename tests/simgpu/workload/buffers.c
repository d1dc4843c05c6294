// SPDX-License-Identifier: MIT
#include "buffers.h"

#include <stdio.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

#include "base/util.h"
#include "batch.h"

static void stay(void)
{
	dprintf(STDOUT_FILENO, "ready\n");
	pause();
}

void buffers_run(int fd, const struct buffers *buffers)
{
	long places = buffers->kept ?: MAX(buffers->count, 1);
	long pages = buffers->size_kib * 1024 / GEM_PAGE_SIZE;
	uint32_t *handles = xalloc(places * sizeof(*handles));
	uint64_t due_ns = monotonic_ns();

	srandom(buffers->seed);
	for (long i = 0; i < buffers->count; i++) {
		if (handles[i % places])
			gem_close(fd, handles[i % places]);
		handles[i % places] = gem_create(
			fd, GEM_PAGE_SIZE * (buffers->seed ? 1 + random() % pages : pages));
		due_ns += buffers->period_us * NS_PER_US;
		if (buffers->period_us)
			clock_nanosleep(CLOCK_MONOTONIC, TIMER_ABSTIME,
					&(struct timespec){ (time_t)(due_ns / NS_PER_S),
							    (long)(due_ns % NS_PER_S) },
					NULL);
	}
	free(handles);
	if (buffers->stays)
		stay();
}

void buffers_keep_purgeable(int fd)
{
	struct batch batch;

	batch_init(&batch, fd, gem_engines);
	batch_end(&batch);
	batch_submit(&batch, 0, 0);
	gem_wait(fd, batch.handle);
	GEM_IOCTL(fd, GEM_MADVISE,
		  (&(struct drm_i915_gem_madvise){ batch.handle, .madv = I915_MADV_DONTNEED }));
	stay();
}
