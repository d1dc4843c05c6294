// SPDX-License-Identifier: MIT
/* The records of each engine's use, from which i915's PMU and xe's are made. */
#include <stddef.h>

#include "guc.h"

static uint32_t index_of(const struct engine *engine)
{
	return guc_class_of(engine) * USAGE_INSTANCES + engine->info->logical_instance;
}

/* Each word is found by itself, because a record may lie across two pages. */
static uint32_t *usage_word(struct guc *guc, const struct engine *engine, size_t offset)
{
	if (!guc->usage_address)
		return (uint32_t *)guc->gpu->scratch_page;
	return guc_word(guc, guc->usage_address + index_of(engine) * sizeof(struct usage_record) +
				     offset);
}

#define usage(guc, engine, member) (*usage_word(guc, engine, offsetof(struct usage_record, member)))

static struct activity_record *activity_of(struct guc *guc, const struct engine *engine)
{
	return (void *)guc_word(guc, guc->activity_address +
					     index_of(engine) * sizeof(struct activity_record));
}

static void note_activity(struct guc *guc, const struct engine *engine, uint32_t switched_in_ticks,
			  uint64_t added_ticks)
{
	struct activity_metadata *metadata = (void *)guc_word(guc, guc->activity_metadata_address);
	struct activity_record *record = activity_of(guc, engine);

	if (!guc->activity_address)
		return;
	record->switched_in_ticks = switched_in_ticks;
	record->total_ticks += added_ticks;
	record->changes = record->changes % UINT16_MAX + 1;
	metadata->changes++;
}

void guc_usage_set_activity(struct guc *guc, uint32_t metadata_address, uint32_t address)
{
	guc->activity_metadata_address = metadata_address;
	guc->activity_address = address;
	((struct activity_metadata *)guc_word(guc, metadata_address))->hz = clock_ticks_in(1000000);
	for_each_guc_engine(engine, guc)
		activity_of(guc, engine)->share = ACTIVITY_WHOLE;
}

void guc_usage_begin(struct guc *guc, const struct engine *engine,
		     const struct guc_context *context)
{
	usage(guc, engine, switched_in_ticks) = context->switched_in_ticks;
	usage(guc, engine, context_id) = guc_id_of(guc, context);
	note_activity(guc, engine, context->switched_in_ticks, 0);
}

void guc_usage_end(struct guc *guc, const struct engine *engine, const struct guc_context *context)
{
	uint64_t ticks = clock_ticks() - context->switched_in_ticks;

	usage(guc, engine, context_id) = USAGE_NO_CONTEXT;
	usage(guc, engine, switched_in_ticks) = 0;
	usage(guc, engine, total_ticks) += ticks;
	note_activity(guc, engine, 0, ticks);
}
