// SPDX-License-Identifier: MIT
#include "base/util.h"

#include <err.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

uint64_t monotonic_ns(void)
{
	struct timespec now;

	clock_gettime(CLOCK_MONOTONIC, &now);
	return now.tv_sec * NS_PER_S + now.tv_nsec;
}

const char *temp_folder(void)
{
	return getenv("TMPDIR") ?: "/tmp";
}

static void *checked(void *memory)
{
	if (!memory)
		errx(1, "out of memory");
	return memory;
}

void *xalloc(size_t size)
{
	return checked(calloc(1, size ?: 1));
}

void *xgrow(void *array, size_t count, size_t size)
{
	return checked(reallocarray(array, count ?: 1, size));
}

/* The capacity doubles, so the array is full whenever @count is a power of two. */
void *xappend(void *array, size_t count, size_t size)
{
	return count & (count - 1) ? array : xgrow(array, 2 * count, size);
}

void *xextend(void *array, size_t *count, size_t index, size_t size)
{
	size_t had = *count;

	if (index < had)
		return array;
	*count = MAX(index + 1, 2 * had);
	array = xgrow(array, *count, size);
	memset((char *)array + had * size, 0, (*count - had) * size);
	return array;
}

char *xasprintf(const char *format, ...)
{
	va_list args;
	char *text;

	va_start(args, format);
	if (vasprintf(&text, format, args) < 0)
		text = NULL;
	va_end(args);
	return checked(text);
}

/* Hoare's selection. Each frame needs several of these, and qsort() would be a quarter of a report. */
uint64_t nth_smallest(uint64_t *values, size_t count, size_t rank)
{
	for (ptrdiff_t low = 0, high = (ptrdiff_t)count - 1; low < high;) {
		uint64_t pivot = values[rank], swapped;
		ptrdiff_t up = low, down = high;

		while (up <= down) {
			while (values[up] < pivot)
				up++;
			while (values[down] > pivot)
				down--;
			if (up > down)
				break;
			swapped = values[up];
			values[up++] = values[down];
			values[down--] = swapped;
		}
		low = down < (ptrdiff_t)rank ? up : low;
		high = (ptrdiff_t)rank < up ? down : high;
	}
	return values[rank];
}
