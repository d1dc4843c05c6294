// SPDX-License-Identifier: GPL-2.0 OR MIT
#include <linux/ktime.h>
#include <linux/string.h>

#include "sleeps.h"

#define SETS	 4096
#define WAYS	 4
#define TID_BITS 22
#define TID_MASK (BIT_ULL(TID_BITS) - 1)
/* The 42 bits that are left for the time then wrap after 13 days. */
#define TICK_SHIFT 8

/* An entry is one word, the time above the tid, so that it needs no lock. */
static u64 sleeps[SETS][WAYS];

void i915_trace_sleeps_forget(void)
{
	memset(sleeps, 0, sizeof(sleeps));
}

static u64 entry_now(pid_t tid)
{
	return ktime_get_mono_fast_ns() >> TICK_SHIFT << TID_BITS | tid;
}

/* A thread with no entry takes a free one, or else the oldest. */
void i915_trace_sleep_note(pid_t tid)
{
	u64 *set = sleeps[(u32)tid % SETS], now = entry_now(tid);
	unsigned int i, oldest = 0;

	for (i = 0; i < WAYS; i++) {
		u64 entry = READ_ONCE(set[i]);

		if (!entry || (entry & TID_MASK) == tid)
			break;
		if (now - entry > now - READ_ONCE(set[oldest]))
			oldest = i;
	}
	WRITE_ONCE(set[i < WAYS ? i : oldest], now);
}

bool i915_trace_sleep_length(pid_t tid, u64 *asleep_ns)
{
	u64 *set = sleeps[(u32)tid % SETS];
	unsigned int i;

	*asleep_ns = 0;
	for (i = 0; i < WAYS; i++) {
		u64 entry = READ_ONCE(set[i]);

		if (!entry)
			return true;
		if ((entry & TID_MASK) == tid) {
			*asleep_ns = (entry_now(tid) - entry) >> TID_BITS << TICK_SHIFT;
			return true;
		}
	}
	return false;
}
