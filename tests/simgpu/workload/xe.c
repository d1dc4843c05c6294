// SPDX-License-Identifier: MIT
#include "xe.h"

#include <err.h>
#include <fcntl.h>
#include <linux/dma-buf.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "device/ioctls.h"
#include "base/util.h"
#include "device/xe_abi.h"

#define LATE_BIND_ADDRESS (1ull << 40)
#define FDS_MAX		  256
#define CONTEXTS_MAX	  64
#define HANDLES_MAX	  1024
#define CLASSES		  5
#define PRIORITY	  0 /* a queue's property: 0, 1 or 2 */

#define CALL(fd, name, argument) gem_ioctl(fd, XE_##name, argument, #name)

struct context {
	bool is_used;
	int priority;
	unsigned int instances;
	uint32_t queues[CLASSES];
};

static struct client {
	uint32_t vm;
	bool runs_long;
	struct context contexts[CONTEXTS_MAX];
	uint32_t syncobjs[HANDLES_MAX];
} * clients[FDS_MAX];

void xe_open(int fd)
{
	if (fd >= FDS_MAX || !(clients[fd] = calloc(1, sizeof(**clients))))
		errx(1, "too many GPUs are open");
}

void xe_run_long(int fd)
{
	clients[fd]->runs_long = true;
}

uint32_t xe_vm(int fd)
{
	struct xe_vm_create create = { .flags = clients[fd]->runs_long ? XE_VM_RUNS_LONG : 0 };

	if (!clients[fd]->vm) {
		CALL(fd, VM_CREATE, &create);
		clients[fd]->vm = create.vm;
	}
	return clients[fd]->vm;
}

uint32_t xe_context_create(int fd, int priority, unsigned int instances)
{
	for (uint32_t id = 1; id < CONTEXTS_MAX; id++) {
		if (!clients[fd]->contexts[id].is_used) {
			clients[fd]->contexts[id] = (struct context){ true, priority,
								      .instances = instances };
			return id;
		}
	}
	errx(1, "too many contexts");
}

void xe_context_destroy(int fd, uint32_t id)
{
	struct context *context = &clients[fd]->contexts[id];

	for (int i = 0; i < CLASSES; i++)
		if (context->queues[i])
			CALL(fd, QUEUE_DESTROY,
			     &(struct xe_queue_destroy){ .queue = context->queues[i] });
	context->is_used = false;
}

static uint32_t create_queue(int fd, const struct context *context, unsigned int class)
{
	const struct xe_property priority = {
		.name = PRIORITY, .value = 1 + (context->priority > 0) - (context->priority < 0)
	};
	struct xe_engines *engines = gpu_query(fd, XE_QUERY_ENGINES, NULL);
	struct xe_engine placements[8];
	struct xe_queue_create create = { (uintptr_t)&priority, 1, .vm = xe_vm(fd),
					  .placements = (uintptr_t)placements };

	for (uint32_t i = 0; engines && i < engines->count; i++)
		if (engines->rows[i].engine.class == class &&
		    ((context->instances ?: 1) >> engines->rows[i].engine.instance & 1))
			placements[create.placement_count++] = engines->rows[i].engine;
	free(engines);
	CALL(fd, QUEUE_CREATE, &create);
	return create.queue;
}

uint32_t xe_queue(int fd, uint32_t id, unsigned int class)
{
	struct context *context = &clients[fd]->contexts[id];

	if (!context->queues[class])
		context->queues[class] = create_queue(fd, context, class);
	return context->queues[class];
}

static uint32_t syncobj_of(int fd, uint32_t handle)
{
	uint32_t *syncobj = &clients[fd]->syncobjs[handle % HANDLES_MAX];

	if (!*syncobj && drmSyncobjCreate(fd, DRM_SYNCOBJ_CREATE_SIGNALED, syncobj))
		err(1, "cannot make a sync object");
	return *syncobj;
}

void xe_wait(int fd, uint32_t handle)
{
	if (drmSyncobjWait(fd, &(uint32_t){ syncobj_of(fd, handle) }, 1, INT64_MAX, 0, NULL))
		err(1, "cannot wait for a batch");
}

int xe_fence_of(int fd, uint32_t handle)
{
	int sync_file;

	if (drmSyncobjExportSyncFile(fd, syncobj_of(fd, handle), &sync_file))
		err(1, "cannot export a fence");
	return sync_file;
}

void xe_wait_for_user_fence(int fd, const uint64_t *fence)
{
	CALL(fd, WAIT_USER_FENCE,
	     (&(struct xe_wait_user_fence){ .address = (uintptr_t)fence,
					    .value = 1,
					    .mask = UINT64_MAX,
					    .timeout_ns = -1 }));
}

static struct xe_sync needing(int fd, int sync_file)
{
	uint32_t syncobj;

	if (drmSyncobjCreate(fd, 0, &syncobj) || drmSyncobjImportSyncFile(fd, syncobj, sync_file))
		err(1, "cannot import a fence");
	return (struct xe_sync){ .handle_or_address = syncobj };
}

/* xe has no implicit sync, so clients pass a shared buffer's fences through its dma-buf. */
static int exchange(int fd, uint32_t handle, unsigned long request, int sync_file)
{
	struct dma_buf_import_sync_file fence = { DMA_BUF_SYNC_WRITE, sync_file };
	int dma_buf;

	if (drmPrimeHandleToFD(fd, handle, DRM_CLOEXEC | DRM_RDWR, &dma_buf) ||
	    ioctl(dma_buf, request, &fence))
		err(1, "cannot share a buffer's fence");
	close(dma_buf);
	return fence.fd;
}

void xe_share_fence(int fd, uint32_t handle)
{
	close(exchange(fd, handle, DMA_BUF_IOCTL_IMPORT_SYNC_FILE, xe_fence_of(fd, handle)));
}

void xe_submit(int fd, const struct xe_job *job)
{
	uint32_t needed = 0;
	struct xe_sync syncs[5];
	struct xe_exec exec = { .syncs = (uintptr_t)syncs,
				.address = job->address,
				.batch_count = 1 };

	exec.queue = xe_queue(fd, job->context, job->class);
	if (job->in_fence >= 0)
		syncs[needed++] = needing(fd, job->in_fence);
	if (job->written) {
		int sync_file = exchange(fd, job->written, DMA_BUF_IOCTL_EXPORT_SYNC_FILE, -1);

		syncs[needed++] = needing(fd, sync_file);
		close(sync_file);
	}

	exec.sync_count = needed;
	if (job->user_fence)
		syncs[exec.sync_count++] = (struct xe_sync){ 0, XE_SYNC_USER_FENCE, true,
							     job->user_fence, .value = 1 };
	for (int i = 0; i < 1 + !!job->written && !clients[fd]->runs_long; i++)
		syncs[exec.sync_count++] = (struct xe_sync){
			.is_signalled = true,
			.handle_or_address = syncobj_of(fd, i ? job->written : job->handle)
		};
	CALL(fd, EXEC, &exec);

	if (job->written)
		xe_share_fence(fd, job->written);
	while (needed--)
		drmSyncobjDestroy(fd, syncs[needed].handle_or_address);
}

void xe_bind_behind(int fd, uint32_t handle)
{
	uint32_t buffer = gem_create(fd, GEM_PAGE_SIZE);
	const struct xe_sync syncs[] = {
		{ .handle_or_address = syncobj_of(fd, handle) },
		{ .is_signalled = true, .handle_or_address = syncobj_of(fd, buffer) },
	};
	struct xe_vm_bind bind = { .vm = xe_vm(fd),
				   .count = 1,
				   .handle = buffer,
				   .size = GEM_PAGE_SIZE,
				   .address = LATE_BIND_ADDRESS,
				   .sync_count = ARRAY_SIZE(syncs),
				   .syncs = (uintptr_t)syncs };

	CALL(fd, VM_BIND, &bind);
	xe_wait(fd, buffer);
}
