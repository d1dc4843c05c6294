// SPDX-License-Identifier: GPL-2.0 OR MIT
/*
 * With ftrace or kprobes switched off, a kprobe registers and never fires, and a
 * module can read neither switch. So we probe a function of our own, and call it.
 */
#include <linux/kprobes.h>

#include "canary.h"
#include "driver.h"

/* Written under i915_trace_lock. */
static struct kprobe probe;
static bool registered;
static bool silent;

static noinline void i915_trace_canary(bool *fired)
{
	barrier_data(fired);
}

/* Through a pointer, the compiler can neither drop the argument nor call a copy. */
static void (*canary)(bool *fired) = i915_trace_canary;

static int on_canary(struct kprobe *kp, struct pt_regs *regs)
{
	*(bool *)regs_get_kernel_argument(regs, 0) = true;
	return 0;
}

static bool fires(void)
{
	bool fired = false;

	READ_ONCE(canary)(&fired);
	return fired;
}

/* Leaves the probe registered. If it cannot be, the last answer stands. */
void i915_trace_canary_test(void)
{
	lockdep_assert_held(&i915_trace_lock);

	if (!registered) {
		probe = (struct kprobe){ .addr = (void *)canary, .pre_handler = on_canary };
		WRITE_ONCE(registered, !register_kprobe(&probe));
	}
	if (registered)
		WRITE_ONCE(silent, !fires());
}

void i915_trace_canary_release(void)
{
	lockdep_assert_held(&i915_trace_lock);

	if (!registered)
		return;
	WRITE_ONCE(registered, false);
	unregister_kprobe(&probe);
}

bool i915_trace_canary_is_silent(void)
{
	return silent;
}

/* A race with the lock's holder can give a false alarm, which costs only another check. */
bool i915_trace_canary_has_changed(void)
{
	return READ_ONCE(registered) && fires() == READ_ONCE(silent);
}
