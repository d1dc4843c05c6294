/* SPDX-License-Identifier: MIT */
/* Keeps the largest items in a small array, largest first. Of equal items, the earlier comes first. */
#ifndef ANALYSIS_RANKING_H
#define ANALYSIS_RANKING_H

#include "base/util.h"

/* @array has @count items so far. @size_of takes a pointer to one. */
#define ranking_offer(array, count, item, size_of)                                     \
	do {                                                                           \
		size_t place = (count);                                                \
		for (; place && size_of(item) > size_of(&(array)[place - 1]); place--) \
			if (place < ARRAY_SIZE(array))                                 \
				(array)[place] = (array)[place - 1];                   \
		if (place < ARRAY_SIZE(array))                                         \
			(array)[place] = *(item);                                      \
		(count) += (count) < ARRAY_SIZE(array);                                \
	} while (0)

#endif
