// SPDX-License-Identifier: MIT
/* The ground truth: when each batch really ran. Documentation/simulator.md has the format. */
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
