// SPDX-License-Identifier: MIT
#include "oa/deltas.h"

#include <string.h>

#include "base/util.h"

#define U40_MASK ((1ull << 40) - 1)

/* The frequency is sampled more coarsely than it is set. */
#define CLOCK_MARGIN 1.1

/* Four counters at a time. Reports have no alignment in the input. */
#define LANES 4
typedef uint64_t wide __attribute__((vector_size(8 * LANES), aligned(1), may_alias));
typedef uint32_t narrow __attribute__((vector_size(4 * LANES), aligned(1), may_alias));
typedef uint8_t tiny __attribute__((vector_size(LANES), aligned(1), may_alias));

#if defined(__x86_64__) && !defined(__SANITIZE_ADDRESS__)
#define ALSO_FOR_AVX2 __attribute__((target_clones("avx2", "default")))
#else
#define ALSO_FOR_AVX2
#endif

static ALWAYS_INLINE uint64_t step_at(const char *before, const char *after, size_t offset,
				      size_t size)
{
	uint64_t from = 0, to = 0;

	memcpy(&from, before + offset, size);
	memcpy(&to, after + offset, size);
	return size == 4 ? (uint32_t)(to - from) : to - from;
}

/* gcc compiles this to one instruction, but __builtin_convertvector() to four. */
#define WIDEN(lanes)		 ((wide)__builtin_shufflevector(lanes, (narrow){ 0 }, 0, 4, 1, 5, 2, 6, 3, 7))
#define AT(type, report, offset) (*(const type *)((report) + (offset)))

/* Every run of 40-bit counters is a multiple of LANES long. */
static ALWAYS_INLINE void add_run(uint64_t *sums, struct oa_run run, const char *before,
				  const char *after)
{
	size_t i = 0;

	if (run.width == OA_U40) {
		for (; i < run.count; i += LANES) {
			narrow from = AT(narrow, before, run.offset + 4 * i),
			       to = AT(narrow, after, run.offset + 4 * i);
			const uint8_t *was = (const uint8_t *)before + run.high_offset + i,
				      *is = (const uint8_t *)after + run.high_offset + i;
			tiny carried = AT(tiny, is, 0) - AT(tiny, was, 0);
			wide step = WIDEN(to) - WIDEN(from);
			uint32_t any;

			/* The fifth byte changes once in 2^32 counts. */
			memcpy(&any, &carried, sizeof(any));
			if (__builtin_expect(any, 0))
				step += __builtin_convertvector(carried, wide) << 32;
			*(wide *)(sums + i) += step & U40_MASK;
		}
	} else if (run.width == OA_U32) {
		for (; i + LANES <= run.count; i += LANES)
			*(wide *)(sums + i) += WIDEN(AT(narrow, after, run.offset + 4 * i) -
						     AT(narrow, before, run.offset + 4 * i));
		for (; i < run.count; i++)
			sums[i] += step_at(before, after, run.offset + 4 * i, 4);
	} else {
		for (; i < run.count; i++)
			sums[i] += step_at(before, after, run.offset + 8 * i, 8);
	}
}

ALSO_FOR_AVX2 static void add_runs(uint64_t *values, const struct oa_run *run, const char *before,
				   const char *after)
{
	for (; run->count; run++)
		add_run(values + run->first, *run, before, after);
}

void oa_deltas_add(struct oa_deltas *deltas, const struct oa_format *format, const void *before,
		   const void *after, uint64_t ticks)
{
	add_runs(deltas->values, format->runs, before, after);
	if (format->header == OA_HEADER_32)
		deltas->values[OA_CLOCKS] += step_at(before, after, 12, 4);
	else if (format->header == OA_HEADER_64)
		deltas->values[OA_CLOCKS] += step_at(before, after, 24, 8);
	deltas->values[OA_TICKS] += ticks;
	deltas->intervals++;
}

void oa_deltas_merge(struct oa_deltas *sum, const struct oa_deltas *part)
{
	for (size_t i = 0; i < OA_VALUES; i++)
		sum->values[i] += part->values[i];
	sum->intervals += part->intervals;
}

/* No counter can gain more than one for each EU in each clock. */
int oa_deltas_impossible(const struct oa_deltas *deltas, const struct oa_format *format,
			 const struct oa_device *device)
{
	double most_clocks = CLOCK_MARGIN * (double)device->max_hz *
			     (double)(deltas->values[OA_TICKS] + 1) / (double)device->timestamp_hz;
	double clocks = oa_format_has(format, OA_CLOCKS) ? (double)deltas->values[OA_CLOCKS] :
							   most_clocks;

	if (device->max_hz && clocks > most_clocks)
		return OA_CLOCKS;
	for (int i = 0; device->eus && i < OA_TICKS; i++)
		if ((double)deltas->values[i] > clocks * device->eus)
			return i;
	return -1;
}
