// SPDX-License-Identifier: MIT
#include "model/execution/free_time.h"

#include <string.h>

#include "base/util.h"

#define RECENT 4

/* It is nearly always among the last few. */
static size_t first_ending_after(const struct free_time *time, uint64_t time_ns)
{
	size_t first = time->count > RECENT &&
				       time->taken[time->count - RECENT - 1].end_ns <= time_ns ?
			       time->count - RECENT :
			       0;

	for (size_t after = time->count; first < after;) {
		size_t middle = first + (after - first) / 2;

		if (time->taken[middle].end_ns <= time_ns)
			first = middle + 1;
		else
			after = middle;
	}
	return first;
}

bool free_time_next(const struct free_time *time, struct interval *within, struct interval *found)
{
	uint64_t start_ns = MAX(within->start_ns, time->floor_ns);
	size_t next = first_ending_after(time, start_ns);

	if (next < time->count && time->taken[next].start_ns <= start_ns)
		start_ns = time->taken[next++].end_ns;
	*found = (struct interval){ start_ns, within->end_ns };
	if (next < time->count)
		found->end_ns = MIN(found->end_ns, time->taken[next].start_ns);
	within->start_ns = found->end_ns;
	return found->start_ns < found->end_ns;
}

uint64_t free_time_in(const struct free_time *time, struct interval within)
{
	uint64_t length_ns = 0;

	for (struct interval found; free_time_next(time, &within, &found);)
		length_ns += found.end_ns - found.start_ns;
	return length_ns;
}

struct interval free_time_first(const struct free_time *time, struct interval within,
				uint64_t length_ns)
{
	struct interval first = within, found;

	for (; free_time_next(time, &within, &found); length_ns -= found.end_ns - found.start_ns)
		if (length_ns <= found.end_ns - found.start_ns)
			return (struct interval){ first.start_ns, found.start_ns + length_ns };
	return first;
}

void free_time_take(struct free_time *time, struct interval taken)
{
	size_t first, after;

	if (taken.start_ns >= taken.end_ns)
		return;
	first = after = taken.start_ns ? first_ending_after(time, taken.start_ns - 1) : 0;
	for (; after < time->count && time->taken[after].start_ns <= taken.end_ns; after++) {
		taken.start_ns = MIN(taken.start_ns, time->taken[after].start_ns);
		taken.end_ns = MAX(taken.end_ns, time->taken[after].end_ns);
	}

	time->taken = xextend(time->taken, &time->capacity, time->count, sizeof(taken));
	memmove(time->taken + first + 1, time->taken + after,
		(time->count - after) * sizeof(taken));
	time->taken[first] = taken;
	time->count = first + 1 + time->count - after;
}

void free_time_raise_floor(struct free_time *time, uint64_t floor_ns)
{
	size_t gone = first_ending_after(time, floor_ns);

	time->floor_ns = MAX(time->floor_ns, floor_ns);
	time->count -= gone;
	if (gone)
		memmove(time->taken, time->taken + gone, time->count * sizeof(*time->taken));
}
