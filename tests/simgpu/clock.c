// SPDX-License-Identifier: MIT
/*
 * The GPU's time is the host's monotonic clock. The model is far slower than a command streamer,
 * so within a turn the engines see time pass only by the commands that they run.
 */
#include <time.h>
#include <unistd.h>
#include <x86intrin.h>

#include "gpu.h"

#define CALIBRATION_US 50000
#define READING_TRIES  16

#define COMMAND_NS 50

static unsigned int rate_khz;
static __thread uint64_t turn_ns; /* 0 between turns */

void clock_set_rate(unsigned int timestamp_khz)
{
	rate_khz = timestamp_khz;
}

uint64_t clock_ns(void)
{
	struct timespec now;
	uint64_t now_ns;

	clock_gettime(CLOCK_MONOTONIC, &now);
	now_ns = now.tv_sec * 1000000000ull + now.tv_nsec;
	return turn_ns && turn_ns < now_ns ? turn_ns : now_ns;
}

void clock_begin_turn(void)
{
	turn_ns = clock_ns();
}

void clock_count_command(void)
{
	turn_ns += COMMAND_NS;
}

void clock_end_turn(void)
{
	turn_ns = 0;
}

uint64_t clock_ticks(void)
{
	return (unsigned __int128)clock_ns() * rate_khz / 1000000;
}

uint64_t clock_ticks_in(uint64_t microseconds)
{
	return microseconds * rate_khz / 1000;
}

struct reading {
	uint64_t ns;
	uint64_t cycles;
};

/* The quickest try is the one that nothing interrupted. */
static struct reading read_both(void)
{
	uint64_t quickest = UINT64_MAX;
	struct reading best = { 0 };

	for (int i = 0; i < READING_TRIES; i++) {
		uint64_t before = __rdtsc(), ns = clock_ns(), taken = __rdtsc() - before;

		if (taken < quickest) {
			quickest = taken;
			best = (struct reading){ ns, before + taken / 2 };
		}
	}
	return best;
}

/* An emulated CPU's time stamp counter is the host's. */
uint64_t clock_tsc_khz(void)
{
	struct reading first = read_both(), last;

	usleep(CALIBRATION_US);
	last = read_both();
	return (last.cycles - first.cycles) * 1000000 / (last.ns - first.ns);
}
