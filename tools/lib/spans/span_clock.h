/* SPDX-License-Identifier: MIT */
/* Maps u_trace times to CPU time, from paired readings of both clocks. Zero a new span_clock. */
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
	struct clock_point *points; /* with ticks unwrapped */
	size_t count;
	size_t capacity;
};

/* Learns how one producer scales ticks to ns. Set @clock, and zero the other members. */
struct span_scale {
	const struct span_clock *clock;
	int64_t split_votes;
	uint64_t last_ticks;
};

void span_clock_add(struct span_clock *clock, struct clock_point point);
void span_clock_free(struct span_clock *clock);

/* The clock must have a reading. @time_ns is assumed to precede the latest one, or closely follow. */
uint64_t span_scale_cpu_ns(struct span_scale *scale, uint64_t time_ns);

#endif
