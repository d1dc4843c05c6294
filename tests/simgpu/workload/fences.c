// SPDX-License-Identifier: MIT
#include "fences.h"

#include <err.h>
#include <errno.h>
#include <fcntl.h>
#include <linux/sync_file.h>
#include <poll.h>
#include <string.h>
#include <sys/ioctl.h>
#include <time.h>
#include <unistd.h>
#include <xf86drm.h>

#include "batch.h"
#include "xe.h"

#define PATIENCE_MS 60000

uint32_t syncobj_create(int fd)
{
	uint32_t syncobj;

	if (drmSyncobjCreate(fd, 0, &syncobj))
		err(1, "cannot make a sync object");
	return syncobj;
}

void syncobj_set(int fd, uint32_t syncobj, uint64_t point, int sync_file)
{
	uint32_t binary = syncobj_create(fd);

	if (drmSyncobjImportSyncFile(fd, binary, sync_file) ||
	    drmSyncobjTransfer(fd, syncobj, point, binary, 0, 0) || drmSyncobjDestroy(fd, binary))
		err(1, "cannot give a sync object its fence");
}

int syncobj_wait(int fd, const uint32_t *syncobjs, const uint64_t *points, unsigned int count,
		 uint32_t flags, int timeout_ms)
{
	struct drm_syncobj_timeline_wait timeline = { .handles = (uintptr_t)syncobjs,
						      .points = (uintptr_t)points,
						      .count_handles = count,
						      .flags = flags };
	struct drm_syncobj_wait binary = { .handles = (uintptr_t)syncobjs,
					   .count_handles = count,
					   .flags = flags };
	struct timespec now;

	clock_gettime(CLOCK_MONOTONIC, &now);
	binary.timeout_nsec = now.tv_sec * 1000000000ll + now.tv_nsec + timeout_ms * 1000000ll;
	timeline.timeout_nsec = binary.timeout_nsec;
	if (points)
		return ioctl(fd, DRM_IOCTL_SYNCOBJ_TIMELINE_WAIT, &timeline) ? -errno : 0;
	return ioctl(fd, DRM_IOCTL_SYNCOBJ_WAIT, &binary) ? -errno : 0;
}

int sync_file_merge(int first, int second)
{
	struct sync_merge_data merge = { .fd2 = second };

	if (ioctl(first, SYNC_IOC_MERGE, &merge))
		err(1, "cannot merge two sync_files");
	return merge.fence;
}

int dma_buf_export(int fd, uint32_t handle)
{
	int dma_buf;

	if (drmPrimeHandleToFD(fd, handle, DRM_CLOEXEC | DRM_RDWR, &dma_buf))
		err(1, "cannot export a buffer");
	return dma_buf;
}

static void wait_on_syncobj(int fd, int sync_file, uint64_t point)
{
	uint32_t syncobj = syncobj_create(fd);

	syncobj_set(fd, syncobj, point, sync_file);
	if (syncobj_wait(fd, &syncobj, point ? &point : NULL, 1, 0, PATIENCE_MS))
		err(1, "a wait on a sync object failed");
	drmSyncobjDestroy(fd, syncobj);
}

void fences_run_and_wait(int fd, const char *way, const char *engine, uint32_t microseconds)
{
	int sync_file, dma_buf;
	struct batch batch;

	batch_init(&batch, fd, gem_engine_called(engine));
	batch_run_for(&batch, microseconds);
	if (!strcmp(way, "user_fence") && gpu_is_xe(fd)) {
		batch_run_with_user_fence(&batch, 0);
		batch_free(&batch);
		return;
	}
	dma_buf = dma_buf_export(fd, batch.handle);
	sync_file = batch_submit_fenced(&batch, 0, -1);
	if (gpu_is_xe(fd))
		xe_share_fence(fd, batch.handle);

	if (!strcmp(way, "gem"))
		gem_wait(fd, batch.handle);
	else if (!strcmp(way, "syncobj") || !strcmp(way, "timeline"))
		wait_on_syncobj(fd, sync_file, !strcmp(way, "timeline"));
	else if (!strcmp(way, "sync_file"))
		poll(&(struct pollfd){ .fd = sync_file, .events = POLLIN }, 1, PATIENCE_MS);
	else if (!strcmp(way, "dma_buf"))
		poll(&(struct pollfd){ .fd = dma_buf, .events = POLLOUT }, 1, PATIENCE_MS);
	else
		errx(2, "no way to wait is called '%s'; see -h", way);

	close(sync_file);
	close(dma_buf);
	batch_free(&batch);
}
