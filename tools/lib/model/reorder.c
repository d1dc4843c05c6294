// SPDX-License-Identifier: MIT
#include "model/reorder.h"

#include <stdlib.h>
#include <string.h>

#include "base/util.h"

#define DEVICE_SETS 64

struct slot {
	struct event event;
	char comm[COMM_SIZE];
};

struct reorder {
	struct source *source;
	bool ended;
	uint64_t last_time_ns;
	uint64_t late;
	uint64_t seen[DEVICE_SETS];
	uint64_t seen_on_any; /* in events that name no device */

	/* A circle. From @first, @count are in time order; the rest are free. */
	struct slot *order[REORDER_WINDOW];
	size_t first;
	size_t count;
	struct slot slots[REORDER_WINDOW];
};

struct reorder *reorder_new(struct source *source)
{
	struct reorder *reorder = xalloc(sizeof(*reorder));

	reorder->source = source;
	for (size_t i = 0; i < REORDER_WINDOW; i++)
		reorder->order[i] = &reorder->slots[i];
	return reorder;
}

void reorder_free(struct reorder *reorder)
{
	free(reorder);
}

static struct slot **at(struct reorder *reorder, size_t index)
{
	return &reorder->order[(reorder->first + index) % REORDER_WINDOW];
}

static void keep(struct reorder *reorder, struct slot *slot)
{
	struct event *event = &slot->event;
	size_t index = reorder->count++;

	if (event->comm)
		event->comm = comm_copy(slot->comm, event->comm);
	if (event->device == DEVICE_UNKNOWN)
		reorder->seen_on_any |= I915_TRACE_BIT(event->id);
	else
		reorder->seen[event->device % DEVICE_SETS] |= I915_TRACE_BIT(event->id);

	for (; index && (*at(reorder, index - 1))->event.time_ns > event->time_ns; index--)
		*at(reorder, index) = *at(reorder, index - 1);
	*at(reorder, index) = slot;
}

int reorder_next(struct reorder *reorder, struct event **event)
{
	while (!reorder->ended && reorder->count < REORDER_WINDOW) {
		struct slot *slot = *at(reorder, reorder->count);
		int ret = reorder->source->next(reorder->source, &slot->event);

		if (ret < 0)
			return ret;
		if (ret && slot->event.id == I915_TRACE_LOSS)
			slot->event.time_ns = MAX(slot->event.time_ns, reorder->last_time_ns);

		if (!ret)
			reorder->ended = true;
		else if (slot->event.time_ns < reorder->last_time_ns)
			reorder->late++;
		else
			keep(reorder, slot);
	}
	if (!reorder->count)
		return 0;

	*event = &(*at(reorder, 0))->event;
	reorder->last_time_ns = (*event)->time_ns;
	reorder->first++;
	reorder->count--;
	return 1;
}

uint64_t reorder_late(const struct reorder *reorder)
{
	return reorder->late;
}

uint64_t reorder_ids_seen(const struct reorder *reorder, uint32_t device)
{
	return reorder->seen_on_any |
	       (device == DEVICE_UNKNOWN ? 0 : reorder->seen[device % DEVICE_SETS]);
}
