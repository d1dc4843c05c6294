/* SPDX-License-Identifier: MIT */
/* u_trace's times on the CPU's clock, by readings of both clocks. Zeroed, it has none. */
#ifndef SPANS_SPAN_CLOCK_H
#define SPANS_SPAN_CLOCK_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct clock_point {
	uint64_t cpu_ns;
	uint64_t ticks;
	uint64_t hz;
};

struct span_clock {
	struct clock_point *points; /* their ticks never wrap */
	size_t count;
	size_t capacity;
};

/* What one writer's times have shown of how it scales ticks. It starts zeroed but for its clock. */
struct span_scale {
	const struct span_clock *clock;
	int64_t split_votes;
	uint64_t last_ticks;
};

void span_clock_add(struct span_clock *clock, struct clock_point point);
void span_clock_free(struct span_clock *clock);

/* The clock must have a reading. The time is taken to be from before the latest, or just after. */
uint64_t span_scale_cpu_ns(struct span_scale *scale, uint64_t time_ns);

#endif
