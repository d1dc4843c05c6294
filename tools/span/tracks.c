// SPDX-License-Identifier: MIT
#include "tracks.h"

#include <errno.h>
#include <stdio.h>
#include <unistd.h>

#include "device/ioctls.h"
#include "results.h"
#include "settings.h"
#include "spans/gpu_clock.h"

void tracks_open(struct tracks *tracks, int fd)
{
	writer_init(&tracks->writer, fd);
	tracks->perfetto.writer = &tracks->writer;
	tracks->process = perfetto_process(&tracks->perfetto, getpid(),
					   program_invocation_short_name);
}

/* Returns the offset from the batch's GPU times to CPU time, or 0 if the GPU clock is unreadable. */
static uint64_t offset_ns(struct tracks *tracks, const struct i915_span_batch *batch,
			  const struct stamp *last)
{
	struct oa_correlation now;

	if (gpu_correlate(batch->device->fd, &now)) {
		if (!tracks->lacks_clock)
			complain(
				"cannot read the GPU's clock, so the Perfetto trace is not on the CPU's");
		tracks->lacks_clock = true;
		return 0;
	}
	return now.cpu_ns -
	       ticks_to_ns((now.ticks - last->ticks) & GPU_CLOCK_MASK, batch->device->hz) -
	       last->time_ns;
}

/* A span that crosses batches is ended at the end of its first batch. */
void tracks_batch(struct tracks *tracks, const struct i915_span_batch *batch)
{
	struct lanes *lanes =
		&tracks->engines[MIN(batch->engine_class, ARRAY_SIZE(tracks->engines) - 1)];
	struct stamp stamp = { 0 }, last = { 0 };
	uint64_t offset, track = 0;
	unsigned int depth = 0;

	while (stamp_next(batch, &last))
		;
	offset = offset_ns(tracks, batch, &last);
	lanes->parent = tracks->process;
	snprintf(lanes->name, sizeof(lanes->name), "GPU spans on %s", batch_engine(batch));

	while (stamp_next(batch, &stamp)) {
		struct perfetto_label label = { "span", .name = stamp.name };

		track = track ?:
				perfetto_lane(&tracks->perfetto, lanes, stamp.time_ns + offset,
					      last.time_ns + offset);
		label_params(&label, stamp.params);
		if (!stamp.is_end) {
			perfetto_begin(&tracks->perfetto, track, stamp.time_ns + offset, &label);
			depth++;
		} else if (depth) {
			label.category = label.name = NULL;
			perfetto_end(&tracks->perfetto, track, stamp.time_ns + offset, &label);
			depth--;
		}
	}
	while (depth--)
		perfetto_end(&tracks->perfetto, track, last.time_ns + offset, NULL);
	output_flush(&tracks->writer, &tracks->has_complained);
}
