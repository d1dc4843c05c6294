/* SPDX-License-Identifier: MIT */
/* The time of one engine that no request has yet been given. Initialise it with zeros. */
#ifndef MODEL_EXECUTION_FREE_TIME_H
#define MODEL_EXECUTION_FREE_TIME_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct interval {
	uint64_t start_ns;
	uint64_t end_ns;
};

struct free_time {
	uint64_t floor_ns; /* nothing before this is free */
	struct interval *taken; /* in order, and apart */
	size_t count;
	size_t capacity;
};

/* Finds the first free interval in *@within, and takes it off the front of that. */
bool free_time_next(const struct free_time *time, struct interval *within, struct interval *found);
uint64_t free_time_in(const struct free_time *time, struct interval within);
/* The start of @within that has @length_ns free, or all of it. */
struct interval free_time_first(const struct free_time *time, struct interval within,
				uint64_t length_ns);

void free_time_take(struct free_time *time, struct interval taken);
void free_time_raise_floor(struct free_time *time, uint64_t floor_ns);

#endif
