// SPDX-License-Identifier: MIT
#include "spans/span_clock.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/util.h"
#include "spans/gpu_clock.h"

#define POINTS_MAX 65536
#define HZ_MIN	   1000000
#define HZ_MAX	   NS_PER_S

/* Added to the first reading's ticks, so that earlier times do not underflow. */
#define FIRST_WRAP (GPU_CLOCK_MASK + 1)

/* Returns the value nearest to @near that equals @ticks modulo the clock's range. */
static uint64_t unwrapped(uint64_t ticks, uint64_t near)
{
	const uint64_t half = GPU_CLOCK_MASK / 2;

	return near + ((ticks - near + half) & GPU_CLOCK_MASK) - half;
}

/* Unwraps @point. Returns false if the GPU clock stopped or restarted since @last, as in suspend. */
static bool follows(const struct clock_point *last, struct clock_point *point)
{
	uint64_t expected = (__uint128_t)(point->cpu_ns - last->cpu_ns) * point->hz / NS_PER_S;

	point->ticks = unwrapped(point->ticks, last->ticks + expected);
	return point->hz == last->hz && point->cpu_ns > last->cpu_ns &&
	       point->ticks > last->ticks &&
	       fabs((double)(point->ticks - last->ticks) - (double)expected) <
		       (double)(expected + point->hz) / 20;
}

void span_clock_add(struct span_clock *clock, struct clock_point point)
{
	if (point.hz < HZ_MIN || point.hz > HZ_MAX)
		return;
	if (!clock->count || !follows(&clock->points[clock->count - 1], &point)) {
		point.ticks = FIRST_WRAP + (point.ticks & GPU_CLOCK_MASK);
		clock->count = 0;
	}
	if (clock->count == POINTS_MAX) {
		clock->count /= 2;
		memcpy(clock->points, clock->points + clock->count, clock->count * sizeof(point));
	}
	clock->points = xextend(clock->points, &clock->capacity, clock->count, sizeof(point));
	clock->points[clock->count++] = point;
}

void span_clock_free(struct span_clock *clock)
{
	free(clock->points);
}

static uint64_t cpu_ns_at(const struct span_clock *clock, uint64_t ticks)
{
	const struct clock_point *a = clock->points, *b = a + clock->count - 1;
	double ns_per_tick = (double)NS_PER_S / (double)a->hz, offset_ns;

	if (ticks >= b->ticks) {
		a = b;
	} else if (ticks > a->ticks) {
		while (b - a > 1)
			*(a[(b - a) / 2].ticks <= ticks ? &a : &b) = a + (b - a) / 2;
		ns_per_tick = (double)(b->cpu_ns - a->cpu_ns) / (double)(b->ticks - a->ticks);
	}
	offset_ns = (double)(int64_t)(ticks - a->ticks) * ns_per_tick;
	return offset_ns < -(double)a->cpu_ns ? 0 : a->cpu_ns + llround(offset_ns);
}

static uint64_t ticks_of(uint64_t time_ns, uint64_t hz)
{
	return ((__uint128_t)time_ns * hz + NS_PER_S - 1) / NS_PER_S;
}

struct guess {
	uint64_t ticks;
	bool is_split;
};

/* Lists the tick counts that scale to exactly @time_ns. Few do, because a tick is many ns. */
static size_t guess(uint64_t time_ns, uint64_t hz, struct guess guesses[4])
{
	uint64_t linear = ticks_of(time_ns, hz);
	size_t count = 0;

	if (ticks_to_ns(linear, hz) == time_ns)
		guesses[count++] = (struct guess){ linear, false };
	for (uint64_t upper = linear >> HALF_BITS; upper <= (linear >> HALF_BITS) + 1; upper++) {
		uint64_t ticks = (upper << HALF_BITS) +
				 ticks_of(time_ns - ticks_to_split_ns(upper << HALF_BITS, hz), hz);

		if (ticks >> HALF_BITS == upper && ticks_to_split_ns(ticks, hz) == time_ns)
			guesses[count++] = (struct guess){ ticks, true };
	}
	if (!count)
		guesses[count++] = (struct guess){ linear, false };
	return count;
}

/* Lower is likelier. Prefers the usual scaling, then nearness to the last time, then recency. */
static uint64_t doubt(const struct span_scale *scale, const struct guess *guess,
		      const struct clock_point *now)
{
	uint64_t near = now->hz / 8, latest = now->ticks + 4 * near;
	bool is_unusual = scale->split_votes && guess->is_split != (scale->split_votes > 0);
	bool jumps = guess->ticks - scale->last_ticks + near > 2 * near;

	return (uint64_t)is_unusual << 62 | (uint64_t)jumps << 61 |
	       ((latest - guess->ticks) & GPU_CLOCK_MASK);
}

uint64_t span_scale_cpu_ns(struct span_scale *scale, uint64_t time_ns)
{
	const struct clock_point *now = &scale->clock->points[scale->clock->count - 1];
	struct guess guesses[4], *best = guesses;
	size_t count = guess(time_ns, now->hz, guesses);

	if (guesses[0].is_split == guesses[count - 1].is_split)
		scale->split_votes += guesses[0].is_split ? 1 : -1;
	for (size_t i = 0; i < count; i++) {
		guesses[i].ticks = unwrapped(guesses[i].ticks, now->ticks);
		if (doubt(scale, &guesses[i], now) < doubt(scale, best, now))
			best = &guesses[i];
	}
	scale->last_ticks = best->ticks;
	return cpu_ns_at(scale->clock, best->ticks);
}
