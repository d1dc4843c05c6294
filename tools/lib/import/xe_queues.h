/* SPDX-License-Identifier: MIT */
/* Tells xe's queues apart in another tracer's capture, where no event names one for certain. */
#ifndef IMPORT_XE_QUEUES_H
#define IMPORT_XE_QUEUES_H

#include "import/xe_step.h"

struct xe_queue {
	uint32_t ctx; /* ours: the hardware fences' if that was known at first sight */
	uint32_t fence_ctx; /* the hardware fences', or 0 */
	uint32_t gt, guc_id;
	uint32_t last_seqno;
	uint32_t last_tid;
	uint32_t device;
	uint32_t engine;
	bool runs_long;
	bool is_banned;
	bool is_known; /* a job has ended, so nothing more will be learnt */
	uint64_t last_use;
};

/* Initialise it with zeros. */
struct xe_queues {
	struct xe_queue_set *sets;
	uint64_t uses;
	uint32_t unnamed;
};

/*
 * Returns the queue of a job that is seen for the first time, or NULL past a limit. It stays valid
 * until xe_queues_free(), but may be given to a later queue, which changes its ctx.
 */
struct xe_queue *xe_queues_get(struct xe_queues *queues, const struct xe_step *step, uint32_t tid);
void xe_queues_free(struct xe_queues *queues);

#endif
