// SPDX-License-Identifier: MIT
/* What the GuC tells the driver. */
#include <stddef.h>

#include "../irq_banks.h"
#include "guc.h"

#define MIB (1u << 20)

void guc_send(struct guc *guc, uint32_t fence, const uint32_t *message, unsigned int length)
{
	struct ring_descriptor *at = (void *)guc_word(guc, guc->to_host.descriptor);

	if (!guc->has_rings)
		return;

	/* The driver reserves room for whatever it can be sent. */
	*guc_ring_word(guc, &guc->to_host, 4 * at->tail) = fence | length;
	for (unsigned int i = 0; i < length; i++)
		*guc_ring_word(guc, &guc->to_host, 4 * (at->tail + 1 + i)) = message[i];
	__atomic_store_n(&at->tail, (at->tail + 1 + length) % (guc->to_host.size / 4),
			 __ATOMIC_RELEASE);
	irq_banks_post_from_guc(guc->gpu, guc->gt);
}

void guc_report_mode(struct guc *guc, const struct guc_context *context)
{
	guc_send_event(guc, EVENT_MODE_DONE, guc_id_of(guc, context), context->is_enabled);
}

static struct guc_ring capture_section(uint32_t log)
{
	uint32_t unit = log & LOG_IN_MIB ? MIB : GPU_PAGE_SIZE, start = log & -GPU_PAGE_SIZE;

	return (struct guc_ring){
		.descriptor = start + LOG_CAPTURE_SECTION * sizeof(struct log_state),
		.address = start + GPU_PAGE_SIZE +
			   (LOG_DEBUG_UNITS(log) + LOG_CRASH_UNITS(log)) * unit,
		.size = LOG_CAPTURE_UNITS(log) * (log & LOG_CAPTURE_IN_MIB ? MIB : GPU_PAGE_SIZE),
	};
}

/* A capture tells the driver which engine a context hung on. Ours lists no registers. */
static void capture_state(struct guc *guc, const struct guc_context *context)
{
	const struct engine_info *info = context->engines[0]->info;
	const struct guc_ring section = capture_section(guc->log_parameter);
	struct log_state *state = (void *)guc_word(guc, section.descriptor);
	const struct {
		uint32_t group_owner, lists;
		uint32_t owner, kind, image, id, registers;
	} capture = {
		.lists = 1,
		.kind = CAPTURE_OF_ENGINE(guc_class_of(context->engines[0]), info->instance),
		.image = context->images[0],
		.id = guc_id_of(guc, context),
	};

	for (size_t i = 0; i < sizeof(capture) / 4; i++)
		*guc_ring_word(guc, &section,
			       state->write_offset + 4 * i) = ((const uint32_t *)&capture)[i];
	state->write_offset = (state->write_offset + sizeof(capture)) % section.size;
	state->sampled_write_offset = state->write_offset;
	guc_send_event(guc, EVENT_STATE_CAPTURED, 0);
}

void guc_report_hang(struct guc *guc, const struct guc_context *context)
{
	capture_state(guc, context);
	guc_send_event(guc, EVENT_CONTEXT_RESET, guc_id_of(guc, context));
}
