// SPDX-License-Identifier: MIT
#include "results.h"

#include "settings.h"
#include "spans/gpu_clock.h"
#include "spans/span.h"

static uint64_t read_next(const struct i915_span_batch *batch, struct stamp *stamp)
{
	const char *text = batch->text + stamp->text_offset;

	stamp->is_end = *text == 'e';
	stamp->name = text + 1;
	stamp->params = param_value(text);
	stamp->text_offset = stamp->params + params_size(stamp->params) - batch->text;
	return batch->stamps->map[stamp_place(stamp->index++)];
}

bool stamp_next(const struct i915_span_batch *batch, struct stamp *stamp)
{
	uint64_t first = batch->stamps->map[0] & GPU_CLOCK_MASK;

	while (stamp->index < batch->count) {
		uint64_t ticks = read_next(batch, stamp);

		if (ticks) {
			stamp->ticks = first + ((ticks - first) & GPU_CLOCK_MASK);
			stamp->time_ns = ticks_to_ns(stamp->ticks, batch->device->hz);
			return true;
		}
	}
	return false;
}

unsigned int spans_unfinished(const struct i915_span_batch *batch)
{
	struct stamp stamp = { 0 };
	unsigned int count = 0;

	while (stamp.index < batch->count)
		count += !read_next(batch, &stamp) && stamp.is_end;
	return count;
}

void output_flush(struct writer *writer, bool *has_complained)
{
	writer_flush(writer);
	if (writer->error && !*has_complained)
		complain("cannot write the output, so the rest is lost: %s",
			 strerror(writer->error));
	*has_complained = writer->error;
}
