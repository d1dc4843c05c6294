// SPDX-License-Identifier: MIT
#include "analysis/memory/level.h"

#include "base/util.h"

/* An exit gets rid of half of everything within the first, and makes nothing new after the second. */
#define FALL_BEGUN_NS (500 * NS_PER_MS)
#define FALL_MAX_NS   (3 * NS_PER_S)
/* What is left after an exit, because it is shared or its end was lost, is less than one in this many. */
#define REMAINS_PARTS 10

static void follow_fall(struct level *level, bool is_release, uint64_t time_ns)
{
	bool is_far = level->bytes < level->fall_bytes / 2;

	if (is_release ? !is_far && time_ns - level->fall_ns > FALL_BEGUN_NS :
			 !is_far || time_ns - level->fall_ns > FALL_MAX_NS)
		level->fall_ns = 0;
	if (is_release && !level->fall_ns) {
		level->fall_ns = time_ns;
		level->fall_bytes = level->bytes;
	}
}

static void end_life(struct level *level, uint64_t time_ns)
{
	level->trend = curve_trend(&level->curve, level->fall_ns ?: time_ns);
	level->growth_bytes = MAX(level->growth_bytes, level->trend.growth_bytes);
}

void level_set(struct level *level, uint64_t bytes, uint64_t time_ns, bool is_at_start)
{
	if (is_at_start || !level->bytes) {
		curve_begin(&level->curve, time_ns, bytes);
		level->fall_ns = 0;
	} else {
		follow_fall(level, bytes < level->bytes, time_ns);
		curve_change(&level->curve, time_ns, bytes);
	}

	level->bytes = bytes;
	level->peak_bytes = is_at_start ? bytes : MAX(level->peak_bytes, bytes);
	if (is_at_start)
		level->start_bytes = bytes;
	if (!bytes)
		end_life(level, time_ns);
}

void level_finish(struct level *level, uint64_t end_ns)
{
	if (!level->bytes)
		return;
	if (level->bytes >= level->fall_bytes / REMAINS_PARTS)
		level->fall_ns = 0;
	end_life(level, end_ns);
}
