// SPDX-License-Identifier: MIT
/* The ground truth: when each batch really ran, and each flip. Documentation/simulator.md has the format. */
#include <inttypes.h>

#include "gpu.h"

void log_batch(const struct engine *engine, const char *what)
{
	const struct gpu *gpu = engine->gpu;

	if (!gpu->log || !engine->descriptor)
		return;
	fprintf(gpu->log, "%" PRIu64 " %u %s %s %x %u %u\n", clock_ns(), gpu->index,
		engine->info->name, what, (uint32_t)engine->descriptor & -GPU_PAGE_SIZE,
		engine->at.seqno, engine->at.tag);
}

void log_flip(const struct gpu *gpu, uint64_t time_ns, unsigned int plane, uint32_t surface,
	      uint32_t frame)
{
	if (gpu->log)
		fprintf(gpu->log, "%" PRIu64 " %u plane%u flip %x %u 0\n", time_ns, gpu->index,
			plane + 1, surface & -GPU_PAGE_SIZE, frame);
}
