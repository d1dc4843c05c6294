/* SPDX-License-Identifier: MIT */
#ifndef BASE_UTIL_H
#define BASE_UTIL_H

#include <stddef.h>
#include <stdint.h>

#define ARRAY_SIZE(array)		    (sizeof(array) / sizeof((array)[0]))
#define container_of(pointer, type, member) ((type *)((char *)(pointer)-offsetof(type, member)))

#define MIN(a, b)     ((a) < (b) ? (a) : (b))
#define MAX(a, b)     ((a) > (b) ? (a) : (b))
#define COMPARE(a, b) (((a) > (b)) - ((a) < (b)))

/* Unoptimised builds keep the dead code that the event tables expand to, so do not inline there. */
#ifdef __OPTIMIZE__
#define ALWAYS_INLINE inline __attribute__((always_inline))
#else
#define ALWAYS_INLINE inline
#endif

#define PRINTF(spec, first) __attribute__((format(printf, spec, first)))

#define NS_PER_US 1000ull
#define NS_PER_MS 1000000ull
#define NS_PER_S  1000000000ull
#define NO_TIME	  UINT64_MAX

static inline uint64_t time_or_zero(uint64_t time_ns)
{
	return time_ns == NO_TIME ? 0 : time_ns;
}

/* By how much @a is above @b, or 0. */
static inline uint64_t excess(uint64_t a, uint64_t b)
{
	return a > b ? a - b : 0;
}

/* Visits the index of each set bit of a 64-bit @set, from the lowest. */
#define for_each_bit(bit, set)                 \
	for (uint64_t bit##_rest = (set), bit; \
	     bit##_rest && ((bit) = __builtin_ctzll(bit##_rest), 1); bit##_rest &= bit##_rest - 1)

uint64_t monotonic_ns(void);
const char *temp_folder(void);
/* @rank counts from 0. This reorders @values, of which there should be few. */
uint64_t nth_smallest(uint64_t *values, size_t count, size_t rank);

/* These end the program when memory runs out. New memory is zeroed, except by xgrow(). */
void *xalloc(size_t size) __attribute__((returns_nonnull));
void *xgrow(void *array, size_t count, size_t size) __attribute__((returns_nonnull));
/* Makes room for one item after the first @count. Only xappend() may have allocated @array. */
void *xappend(void *array, size_t count, size_t size) __attribute__((returns_nonnull));
/* Grows @array until @index is valid, and updates its capacity in *@count. */
void *xextend(void *array, size_t *count, size_t index, size_t size)
	__attribute__((returns_nonnull));
char *xasprintf(const char *format, ...) PRINTF(1, 2) __attribute__((returns_nonnull));

#endif
