// SPDX-License-Identifier: MIT
#include "import/duplicates.h"

#include "base/util.h"

/* Each buffer timestamps its own copy, and an interrupt may delay the second copy. */
#define APART_MAX_NS NS_PER_MS

static uint64_t key_of(const struct event *event)
{
	const uint64_t odd = 0x9e3779b97f4a7c15;
	uint64_t request = event_get(event, FIELD(CTX)) << 32 | event_get(event, FIELD(SEQNO));

	return ((request + event_get(event, FIELD(OBJ))) * odd + event_get(event, FIELD(TID))) *
		       odd +
	       event->id;
}

bool duplicates_is_copy(struct duplicates *duplicates, const struct event *event,
			unsigned int buffer)
{
	uint64_t key = key_of(event), bit = 1ull << buffer;

	duplicates->buffers |= bit;
	for (unsigned int i = 0; duplicates->buffers != bit && i < DUPLICATES_WINDOW; i++) {
		struct original *original =
			&duplicates->recent[(duplicates->count + i) % DUPLICATES_WINDOW];

		if (original->key == key && !(original->buffers & bit) &&
		    event->time_ns - original->time_ns + APART_MAX_NS <= 2 * APART_MAX_NS) {
			original->buffers |= bit;
			return true;
		}
	}
	duplicates->recent[duplicates->count++ % DUPLICATES_WINDOW] =
		(struct original){ key, event->time_ns, bit };
	return false;
}
