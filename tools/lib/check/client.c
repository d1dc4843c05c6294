// SPDX-License-Identifier: MIT
#include "check/client.h"

#include <errno.h>
#include <fcntl.h>
#include <i915_drm.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

#include "base/error.h"
#include "device/ioctls.h"
#include "device/xe_abi.h"

#define MI_ARB_CHECK	    (0x05 << 23)
#define MI_BATCH_BUFFER_END (0x0a << 23)

#define LONGEST_BYTES (16u << 20)
/* The GPU fetches past the end of a batch, and must find memory there. */
#define BUFFER_BYTES	    (LONGEST_BYTES + (64u << 10))
#define SHORTEST_BYTES	    (256u << 10)
#define PREEMPT_EVERY_BYTES (16u << 10)
#define BUFFER_ADDRESS	    (1ull << 32)
#define BATCH_NS	    (10 * NS_PER_MS)
#define TIMEOUT_NS	    (20 * NS_PER_S)
#define CALIBRATION_TRIES   3

/* A new buffer is all zeros, which is MI_NOOP. */
static int write_batch(struct check_client *client)
{
	uint32_t *map;

	client->batch = gpu_create(client->fd, BUFFER_BYTES);
	map = client->batch ?
		      gpu_map(client->fd, client->batch, BUFFER_BYTES, I915_MMAP_OFFSET_WC) :
		      MAP_FAILED;
	if (map == MAP_FAILED)
		return fail(errno, "cannot make a batch buffer: %m");
	for (size_t at = 0; at < LONGEST_BYTES; at += PREEMPT_EVERY_BYTES)
		map[at / sizeof(*map)] = MI_ARB_CHECK;
	map[LONGEST_BYTES / sizeof(*map) - 2] = MI_BATCH_BUFFER_END;
	munmap(map, BUFFER_BYTES);
	return 0;
}

static int create_queue(struct check_client *client)
{
	struct xe_engines *engines = gpu_query(client->fd, XE_QUERY_ENGINES, NULL);
	struct xe_queue_create queue = { .width = 1, .placement_count = 1 };
	struct xe_vm_create vm = { .flags = XE_VM_SCRATCH_PAGE };
	int err = !engines || drmIoctl(client->fd, XE_VM_CREATE, &vm) ?
			  -errno :
			  gpu_bind(client->fd, vm.vm, client->batch, BUFFER_ADDRESS, BUFFER_BYTES);

	queue.vm = vm.vm;
	queue.placements = engines ? (uintptr_t)&engines->rows->engine : 0;
	if (!err && drmIoctl(client->fd, XE_QUEUE_CREATE, &queue))
		err = -errno;
	free(engines);
	client->queue = queue.queue;
	return err ? fail(-err, "cannot make a queue on the GPU: %s", strerror(-err)) : 0;
}

static int submit_to_xe(const struct check_client *client)
{
	const struct xe_sync sync = { .is_signalled = true, .handle_or_address = client->syncobj };

	return drmIoctl(client->fd, XE_EXEC,
			&(struct xe_exec){ .queue = client->queue,
					   .sync_count = 1,
					   .syncs = (uintptr_t)&sync,
					   .address = BUFFER_ADDRESS + LONGEST_BYTES -
						      client->batch_bytes,
					   .batch_count = 1 });
}

/* With a length, Gen7 would copy and parse the batch. */
static int submit_to_i915(const struct check_client *client)
{
	struct drm_i915_gem_exec_object2 object = { .handle = client->batch };
	const struct drm_i915_gem_exec_fence fence = { client->syncobj, I915_EXEC_FENCE_SIGNAL };

	return drmIoctl(client->fd, DRM_IOCTL_I915_GEM_EXECBUFFER2,
			&(struct drm_i915_gem_execbuffer2){
				.buffers_ptr = (uintptr_t)&object,
				.buffer_count = 1,
				.batch_start_offset = LONGEST_BYTES - client->batch_bytes,
				.num_cliprects = 1,
				.cliprects_ptr = (uintptr_t)&fence,
				.flags = I915_EXEC_RENDER | I915_EXEC_FENCE_ARRAY });
}

int check_client_submit(const struct check_client *client)
{
	if (client->is_xe ? submit_to_xe(client) : submit_to_i915(client))
		return fail(errno, "the GPU refuses a batch: %m\nFor why, see: sudo dmesg");
	return 0;
}

int check_client_wait(const struct check_client *client, bool by_buffer)
{
	struct drm_i915_gem_wait wait = { client->batch, .timeout_ns = TIMEOUT_NS };
	uint32_t syncobj = client->syncobj;

	if (by_buffer && !client->is_xe ?
		    drmIoctl(client->fd, DRM_IOCTL_I915_GEM_WAIT, &wait) :
		    drmSyncobjWait(client->fd, &syncobj, 1, (int64_t)(monotonic_ns() + TIMEOUT_NS),
				   0, NULL))
		return fail(
			errno,
			"the GPU has not run our batches: %m\nClose what keeps it busy, and try again.");
	return 0;
}

/* Up to Broadwell nothing overtakes a batch, so a whole burst must be over in a few frames. */
static uint64_t wanted_length_ns(const struct check_client *client)
{
	int scheduler = client->is_xe ? 0 : gpu_parameter(client->fd, I915_PARAM_HAS_SCHEDULER);

	return client->is_xe || (scheduler > 0 && (scheduler & I915_SCHEDULER_CAP_PREEMPTION)) ?
		       BATCH_NS :
		       BATCH_NS / 10;
}

/* Other clients can only slow a batch down, so one quick run shows that a length is too short. */
static int choose_length(struct check_client *client)
{
	uint64_t wanted_ns = wanted_length_ns(client);

	client->batch_bytes = SHORTEST_BYTES;
	for (int slow_runs = 0;
	     slow_runs < CALIBRATION_TRIES && client->batch_bytes < LONGEST_BYTES;) {
		uint64_t began_ns = monotonic_ns();
		int err = check_client_submit(client) ?: check_client_wait(client, false);

		if (err)
			return err;
		slow_runs = monotonic_ns() - began_ns < wanted_ns ? 0 : slow_runs + 1;
		client->batch_bytes *= slow_runs ? 1 : 2;
	}
	return 0;
}

int check_client_open(struct check_client *client, const struct gpu *gpu)
{
	glob_t nodes = gpu_render_nodes(gpu);
	struct path node = path_of("/dev/dri/%s",
				   nodes.gl_pathc ? basename(nodes.gl_pathv[0]) : "renderD");

	globfree(&nodes);
	*client = (struct check_client){ .fd = open(node.text, O_RDWR | O_CLOEXEC),
					 .is_xe = gpu_driver(gpu) == DRIVER_XE };
	if (client->fd < 0 || drmSyncobjCreate(client->fd, 0, &client->syncobj))
		return fail(errno, "cannot use %s: %m", node.text);
	return write_batch(client)				  ?:
		       (client->is_xe ? create_queue(client) : 0) ?:
								    choose_length(client);
}
