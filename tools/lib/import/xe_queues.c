// SPDX-License-Identifier: MIT
/*
 * A job's events give its queue's number in the firmware. Each GT counts its own, older kernels do
 * not say which GT, and a number is used again at once. So a job also has to follow its queue's last.
 */
#include "import/xe_queues.h"

#include "base/hash.h"
#include "base/util.h"

#define SETS_MAX	  (1 << 17)
#define QUEUES_PER_NUMBER 4
#define FIRST_UNNAMED_CTX 1000000000

struct xe_queue_set {
	uint64_t key; /* the device and the number */
	struct xe_queue queues[QUEUES_PER_NUMBER];
	UT_hash_handle hh;
};

/* How badly the job fits the queue. UINT64_MAX is for not at all. */
static uint64_t misfit(const struct xe_queue *queue, const struct xe_step *step, uint32_t tid)
{
	int64_t ahead = (int32_t)(step->seqno - queue->last_seqno);

	if (!queue->ctx || queue->gt != step->gt)
		return UINT64_MAX;
	if (queue->fence_ctx && step->ctx)
		return queue->fence_ctx == step->ctx ? 0 : UINT64_MAX;
	if (step->kind == XE_STEP_EXEC && ahead <= 0)
		return UINT64_MAX;
	return 2 * (uint64_t)llabs(ahead) + (tid != queue->last_tid);
}

struct xe_queue *xe_queues_get(struct xe_queues *queues, const struct xe_step *step, uint32_t tid)
{
	uint64_t key = (uint64_t)step->address << 32 | step->guc_id, least = UINT64_MAX;
	struct xe_queue_set *set = hash_find(queues->sets, key);
	struct xe_queue *best;

	if (!set) {
		if (HASH_COUNT(queues->sets) == SETS_MAX)
			return NULL;
		set = xalloc(sizeof(*set));
		set->key = key;
		hash_add(queues->sets, set);
	}

	/* Of those that fit equally, the latest is still alive. If none fits, the oldest gives way. */
	best = set->queues;
	for (struct xe_queue *queue = best; queue < set->queues + QUEUES_PER_NUMBER; queue++) {
		uint64_t fit = misfit(queue, step, tid);

		if (fit < least ||
		    (fit == least && (queue->last_use > best->last_use) == (fit != UINT64_MAX))) {
			least = fit;
			best = queue;
		}
	}
	if (least == UINT64_MAX)
		*best = (struct xe_queue){ step->ctx ?: FIRST_UNNAMED_CTX + ++queues->unnamed,
					   .gt = step->gt, .guc_id = step->guc_id,
					   .last_seqno = step->seqno };

	if (step->kind == XE_STEP_EXEC) {
		best->last_seqno = step->seqno;
		best->last_tid = tid;
	}
	best->fence_ctx = best->fence_ctx ?: step->ctx;
	best->last_use = ++queues->uses;
	return best;
}

void xe_queues_free(struct xe_queues *queues)
{
	hash_free(queues->sets, free);
}
