// SPDX-License-Identifier: MIT
#include "analysis/histogram.h"

#include <stdlib.h>

#include "base/util.h"

#define STEPS (1u << HISTOGRAM_STEP_BITS)
#define FEW   256

/* Octave 0 counts each value under STEPS. Each later one has STEPS buckets, twice as wide. */
static void add_to_bucket(struct histogram *histogram, uint64_t value, uint64_t count)
{
	unsigned int octave = value < STEPS ? 0 : 64 - HISTOGRAM_STEP_BITS - __builtin_clzll(value);

	if (!histogram->octaves[octave])
		histogram->octaves[octave] = xalloc(STEPS * sizeof(**histogram->octaves));
	histogram->octaves[octave][(octave ? value >> (octave - 1) : value) % STEPS] += count;
}

static void add_to_few(struct histogram *histogram, uint64_t value)
{
	size_t place = histogram->count;

	histogram->few = xappend(histogram->few, place, sizeof(*histogram->few));
	for (; place && histogram->few[place - 1] > value; place--)
		histogram->few[place] = histogram->few[place - 1];
	histogram->few[place] = value;
}

static void use_buckets(struct histogram *histogram)
{
	if (histogram->octaves)
		return;
	histogram->octaves = xalloc(HISTOGRAM_OCTAVES * sizeof(*histogram->octaves));
	for (size_t i = 0; i < histogram->count; i++)
		add_to_bucket(histogram, histogram->few[i], 1);
	free(histogram->few);
	histogram->few = NULL;
}

void histogram_add(struct histogram *histogram, uint64_t value, bool inferred)
{
	if (histogram->count == FEW)
		use_buckets(histogram);
	if (histogram->octaves)
		add_to_bucket(histogram, value, 1);
	else
		add_to_few(histogram, value);

	histogram->min = histogram->count++ ? MIN(histogram->min, value) : value;
	histogram->max = MAX(histogram->max, value);
	histogram->sum += value;
	histogram->inferred |= inferred;
}

void histogram_free(struct histogram *histogram)
{
	for (int i = 0; histogram->octaves && i < HISTOGRAM_OCTAVES; i++)
		free(histogram->octaves[i]);
	free(histogram->octaves);
	free(histogram->few);
}

static uint64_t middle(unsigned int octave, unsigned int step)
{
	uint64_t width = octave ? 1ull << (octave - 1) : 0;

	return octave ? (STEPS + step) * width + width / 2 : step;
}

void histogram_merge(struct histogram *sum, const struct histogram *part)
{
	for (size_t i = 0; part->few && i < part->count; i++)
		histogram_add(sum, part->few[i], part->inferred);
	if (!part->octaves)
		return;

	use_buckets(sum);
	for (unsigned int octave = 0; octave < HISTOGRAM_OCTAVES; octave++)
		for (unsigned int step = 0; part->octaves[octave] && step < STEPS; step++)
			add_to_bucket(sum, middle(octave, step), part->octaves[octave][step]);
	sum->min = sum->count ? MIN(sum->min, part->min) : part->min;
	sum->max = MAX(sum->max, part->max);
	sum->count += part->count;
	sum->sum += part->sum;
	sum->inferred |= part->inferred;
}

uint64_t histogram_percentile(const struct histogram *histogram, unsigned int percent)
{
	uint64_t rank = (histogram->count * percent + 99) / 100, seen = 0;

	if (rank <= 1)
		return histogram->min;
	if (histogram->few)
		return histogram->few[rank - 1];

	for (unsigned int octave = 0; rank < histogram->count && octave < HISTOGRAM_OCTAVES;
	     octave++) {
		for (unsigned int step = 0; histogram->octaves[octave] && step < STEPS; step++) {
			seen += histogram->octaves[octave][step];
			if (seen >= rank)
				return MIN(MAX(middle(octave, step), histogram->min),
					   histogram->max);
		}
	}
	return histogram->max;
}
