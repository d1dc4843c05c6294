// SPDX-License-Identifier: GPL-2.0 OR MIT
/*
 * With ftrace or kprobes switched off, a kprobe registers and never fires, and a
 * module can read neither switch. So we probe a function of our own, and call it.
 */
#include <linux/kprobes.h>
#include <linux/module.h>

#include "canary.h"
#include "driver.h"

/* Written under i915_trace_lock. */
static struct kprobe probe;
static bool registered;
static bool silent;
static bool has_fired; /* since it was registered */
static bool holds_module;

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

/*
 * A kprobe that is removed while ftrace is off leaves flags in ftrace's record of
 * the function, at which ftrace later warns and shuts itself down. And once it
 * has, a kprobe cannot be removed at all. So if kprobes fall silent under us, they
 * stay where they are and hold the module, until they fire again.
 */
static void set_silent(bool now)
{
	if (!now && holds_module)
		module_put(THIS_MODULE);
	holds_module = now && (holds_module || (has_fired && try_module_get(THIS_MODULE)));
	has_fired |= !now;
	WRITE_ONCE(silent, now);
}

/* Leaves the probe registered. If it cannot be for want of memory, the last answer stands. */
void i915_trace_canary_test(void)
{
	int err = 0;

	lockdep_assert_held(&i915_trace_lock);

	if (!registered) {
		probe = (struct kprobe){ .addr = (void *)canary, .pre_handler = on_canary };
		has_fired = false;
		err = register_kprobe(&probe);
		WRITE_ONCE(registered, !err);
	}
	if (!err || err == -ENODEV)
		set_silent(!fires());
}

bool i915_trace_canary_holds_module(void)
{
	return holds_module;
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
