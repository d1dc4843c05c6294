// SPDX-License-Identifier: MIT
#include "frames.h"

#include <unistd.h>

#define DRAW_PARAMS(P) P(STRING, label) P(U64, wanted_us)
#define BLIT_PARAMS(P) P(HEX, address)

I915_SPAN_TRACEPOINT(render_pass, I915_SPAN_ON, I915_SPAN_NO_PARAMS);
I915_SPAN_TRACEPOINT(draw, I915_SPAN_ON, DRAW_PARAMS);
I915_SPAN_TRACEPOINT(blit, I915_SPAN_ON, BLIT_PARAMS);
I915_SPAN_TRACEPOINT(present, I915_SPAN_OFF, I915_SPAN_NO_PARAMS);

static void draw(struct batch *batch, const char *label, uint32_t microseconds)
{
	i915_span_begin_draw(batch->spans, &batch->next);
	batch_delay(batch, microseconds);
	i915_span_end_draw(batch->spans, &batch->next, label, microseconds);
}

void frame_run(struct batch *batch, struct i915_span_device *device, uint32_t context,
	       uint32_t microseconds)
{
	bool is_copy = batch->engine->class == I915_ENGINE_CLASS_COPY;

	batch_rewind(batch);
	batch->spans = i915_span_batch_begin(device, batch->engine->class, &batch->next);
	if (is_copy) {
		i915_span_begin_blit(batch->spans, &batch->next);
		batch_hold(batch);
		i915_span_end_blit(batch->spans, &batch->next, batch->address);
	} else {
		i915_span_begin_render_pass(batch->spans, &batch->next);
		draw(batch, "sky", microseconds / 4);
		draw(batch, "\"terrain\"", microseconds - microseconds / 4);
		i915_span_end_render_pass(batch->spans, &batch->next);
	}
	i915_span_begin_present(batch->spans, &batch->next);
	i915_span_end_present(batch->spans, &batch->next);
	i915_span_batch_end(batch->spans, &batch->next);
	batch_end(batch);

	batch_submit(batch, context, 0);
	i915_span_batch_submitted(batch->spans);
	i915_span_end_frame();
	if (is_copy) {
		batch_wait_until_spinning(batch);
		usleep(microseconds);
		batch_stop_spinning(batch);
	}
	gem_wait(batch->fd, batch->handle);
}
