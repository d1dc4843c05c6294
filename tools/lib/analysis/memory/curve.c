// SPDX-License-Identifier: MIT
/* Documentation/memory.md states the rule. */
#include "analysis/memory/curve.h"

#include "base/util.h"

#define FIRST_STEP_NS (16 * NS_PER_MS)
#define PARTS	      4
/* Each part must have this share of the growth that the rate gives it. */
#define STEADY_SHARE 0.4

/* The last part of a life that is judged, and how long that must be. The first that fits counts. */
static const struct window {
	double share;
	uint64_t min_ns;
} windows[] = { { 0.8, 3 * NS_PER_S }, { 0.4, 20 * NS_PER_S } };

void curve_begin(struct curve *curve, uint64_t time_ns, uint64_t bytes)
{
	curve->begin_ns = time_ns;
	curve->step_ns = FIRST_STEP_NS;
	curve->bytes = curve->floors[0] = bytes;
	curve->count = 1;
}

static size_t step_at(const struct curve *curve, uint64_t time_ns)
{
	return (MAX(time_ns, curve->begin_ns) - curve->begin_ns) / curve->step_ns;
}

static void extend(struct curve *curve, uint64_t time_ns)
{
	while (step_at(curve, time_ns) >= CURVE_STEPS) {
		if (curve->count % 2)
			curve->floors[curve->count++] = curve->bytes;
		curve->count /= 2;
		curve->step_ns *= 2;
		for (size_t i = 0; i < curve->count; i++)
			curve->floors[i] = MIN(curve->floors[2 * i], curve->floors[2 * i + 1]);
	}
	while (curve->count <= step_at(curve, time_ns))
		curve->floors[curve->count++] = curve->bytes;
}

void curve_change(struct curve *curve, uint64_t time_ns, uint64_t bytes)
{
	extend(curve, time_ns);
	curve->bytes = bytes;
	curve->floors[curve->count - 1] = MIN(curve->floors[curve->count - 1], bytes);
}

/* The level that it never fell below, from step @first to step @last. */
static uint64_t floor_of(const struct curve *curve, size_t first, size_t last)
{
	uint64_t least = UINT64_MAX;

	for (size_t i = first; i <= last; i++)
		least = MIN(least, curve->floors[i]);
	return least;
}

/* By least squares, in bytes a step. */
static double slope_of(const struct curve *curve, size_t first, size_t last)
{
	double middle = (double)(first + last) / 2, products = 0, squares = 0;

	for (size_t i = first; i <= last; i++) {
		products += ((double)i - middle) * (double)curve->floors[i];
		squares += ((double)i - middle) * ((double)i - middle);
	}
	return squares ? products / squares : 0;
}

static bool is_steady(const struct curve *curve, size_t first, size_t last, double slope)
{
	for (size_t part = 0; part < PARTS; part++) {
		size_t from = first + (last - first) * part / PARTS;
		size_t to = first + (last - first) * (part + 1) / PARTS;
		uint64_t growth = floor_of(curve, to, last) - floor_of(curve, from, last);

		if (!growth || (double)growth < STEADY_SHARE * slope * (double)(to - from))
			return false;
	}
	return slope > 0;
}

struct trend curve_trend(struct curve *curve, uint64_t end_ns)
{
	struct trend trend = { .end_ns = end_ns };
	size_t last;

	/* The step that has the end may also have what came after it. */
	extend(curve, end_ns);
	last = MAX(step_at(curve, end_ns), 1) - 1;
	for (const struct window *window = windows; window < windows + ARRAY_SIZE(windows);
	     window++) {
		size_t first = last - (size_t)(window->share * (double)last);
		double slope = slope_of(curve, first, last);

		if (window == windows)
			trend.growth_bytes = curve->floors[last] - floor_of(curve, first, last);
		if ((last - first) * curve->step_ns < window->min_ns ||
		    !is_steady(curve, first, last, slope))
			continue;
		trend.begin_ns = curve->begin_ns + first * curve->step_ns;
		trend.bytes_per_s = slope * NS_PER_S / (double)curve->step_ns;
		break;
	}
	return trend;
}
