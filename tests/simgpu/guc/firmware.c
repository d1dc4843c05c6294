// SPDX-License-Identifier: MIT
/* The firmware's life, and the two ways by which the driver's messages reach it. */
#include <err.h>
#include <stdlib.h>

#include "guc.h"

struct guc *guc_create(struct gpu *gpu, unsigned int gt)
{
	struct guc *guc = malloc(sizeof(*guc));

	if (!guc)
		err(1, "cannot allocate a GuC");
	*guc = (struct guc){ gpu, .gt = gt };
	guc_reset(guc);
	return guc;
}

void guc_reset(struct guc *guc)
{
	struct gpu *gpu = guc->gpu;

	/* Nothing else would ever switch their contexts out. */
	for_each_guc_engine(engine, guc)
		if (engine->descriptor)
			scheduler_reset(engine);

	free(guc->contexts);
	*guc = (struct guc){ gpu, guc->gt, .min_mhz = MIN_MHZ, .max_mhz = MAX_MHZ };
	TAILQ_INIT(&guc->waiting);
	guc->contexts = calloc(GUC_CONTEXTS, sizeof(*guc->contexts));
	if (!guc->contexts)
		err(1, "cannot allocate a GuC's contexts");
	*guc_reg(guc, GUC_STATUS) = GUC_IN_RESET;
	*guc_reg(guc, HUC_LOAD_INFO) = 0;
}

void guc_boot(struct guc *guc, const uint32_t *parameters)
{
	guc->log_parameter = parameters[0];
	*guc_reg(guc, GUC_STATUS) = GUC_AUTHENTIC | GUC_READY | GUC_BOOT_ROM_PASSED;
}

static void take_message(struct guc *guc, struct ring_descriptor *at)
{
	uint32_t frame = *guc_ring_word(guc, &guc->to_guc, 4 * at->head);
	unsigned int length = frame & FRAME_LENGTH_MASK;
	uint32_t message[FRAME_LENGTH_MASK] = { 0 }, reply;

	for (unsigned int i = 0; i < length; i++)
		message[i] = *guc_ring_word(guc, &guc->to_guc, 4 * (at->head + 1 + i));
	at->head = (at->head + 1 + length) % (guc->to_guc.size / 4);
	if (!length)
		return;

	reply = MESSAGE(MESSAGE_SUCCESS, guc_act(guc, message, length));
	if (MESSAGE_TYPE(message[0]) == MESSAGE_REQUEST)
		guc_send(guc, frame & FRAME_FENCE_MASK, &reply, 1);
}

/* One doorbell serves the mailbox and the ring. The mailbox keeps its last reply. */
void guc_ring(struct guc *guc, uint32_t *mailbox)
{
	struct ring_descriptor *at = (void *)guc_word(guc, guc->to_guc.descriptor);

	while (guc->has_rings && at->head != __atomic_load_n(&at->tail, __ATOMIC_ACQUIRE))
		take_message(guc, at);
	if (mailbox[0] && !(mailbox[0] & MESSAGE_FROM_GUC))
		mailbox[0] = MESSAGE(MESSAGE_SUCCESS, guc_act(guc, mailbox, MAILBOX_WORDS));
}
