// SPDX-License-Identifier: GPL-2.0 OR MIT
/* A hook is a probe's tie to the running driver: a tracepoint, a kprobe or a kretprobe. */
#include <linux/seq_file.h>
#include <linux/tracepoint.h>

#include "canary.h"
#include "driver.h"
#include "hooks.h"
#include "main.h"
#include "offsets.h"
#include "probes.h"

#define HOOK_COUNT (I915_TRACE_OBJECT_PROBES + I915_TRACE_REQUEST_PROBES)
static_assert(HOOK_COUNT == I915_TRACE_TARGET_COUNT);

/* Domain changes sleep until the GPU is done, so many may be under way at once. */
#define CALLS_IN_FLIGHT 256

static struct hook {
	bool found;
	bool attached;
	int error;
	struct tracepoint *tp;
	struct kretprobe rp; /* a plain kprobe is its .kp */
	unsigned long misses_told;
	char symbol[48];
} hooks[HOOK_COUNT];

/* Guards misses_told, and changes of attached. Reads take it, so it is not the slow mutex. */
static DEFINE_SPINLOCK(miss_lock);

#define for_each_hook(hook) for ((hook) = hooks; (hook) < hooks + HOOK_COUNT; (hook)++)

static const struct i915_trace_probe *probe_of(const struct hook *hook)
{
	unsigned int i = hook - hooks;

	return i < I915_TRACE_OBJECT_PROBES ?
		       &i915_trace_object_probes[i] :
		       &i915_trace_request_probes[i - I915_TRACE_OBJECT_PROBES];
}

static const struct i915_trace_target *target_of(const struct hook *hook)
{
	return &i915_trace_targets[probe_of(hook)->target];
}

static enum i915_trace_verdict verdict_on(const struct hook *hook)
{
	return READ_ONCE(i915_trace_verdicts[probe_of(hook)->target]);
}

/* Whether the function that @kp is on is known to have the signature that its probe expects. */
bool i915_trace_hook_is_checked(const struct kprobe *kp)
{
	return verdict_on(container_of(kp, struct hook, rp.kp)) == I915_TRACE_MATCHES;
}

/* A kprobe cannot be registered a second time as the first left it. */
static void prepare_kprobe(struct hook *hook)
{
	const struct i915_trace_probe *probe = probe_of(hook);

	snprintf(hook->symbol, sizeof(hook->symbol), I915_TRACE_SYMBOL("%s"),
		 target_of(hook)->name);
	hook->rp = (struct kretprobe){
		.kp = { .symbol_name = hook->symbol, .pre_handler = probe->entry },
		.entry_handler = probe->enter,
		.handler = probe->leave,
		.data_size = probe->data_size,
		.maxactive = CALLS_IN_FLIGHT,
	};
}

/* No device is bound while the driver comes or goes, so nothing is attached. */
void i915_trace_hooks_forget(void)
{
	struct hook *hook;

	for_each_hook(hook) {
		hook->found = false;
		hook->error = 0;
		hook->tp = NULL;
	}
}

void i915_trace_hooks_offer(struct tracepoint *tp)
{
	struct hook *hook;

	for_each_hook(hook) {
		if (probe_of(hook)->tracepoint && !strcmp(target_of(hook)->name, tp->name)) {
			hook->tp = tp;
			hook->found = true;
		}
	}
}

/* Registering a disabled kprobe is a module's one way to look up a symbol. It patches nothing. */
void i915_trace_hooks_find_functions(void)
{
	struct kprobe *registered[HOOK_COUNT];
	struct hook *hook;
	int count = 0;

	for_each_hook(hook) {
		if (probe_of(hook)->tracepoint)
			continue;

		prepare_kprobe(hook);
		hook->rp.kp.flags = KPROBE_FLAG_DISABLED;
		hook->found = !register_kprobe(&hook->rp.kp);
		if (hook->found)
			registered[count++] = &hook->rp.kp;
	}
	unregister_kprobes(registered, count);
}

static bool is_usable(const struct hook *hook)
{
	return hook->found && verdict_on(hook) <= I915_TRACE_MATCHES &&
	       i915_trace_offsets_known(target_of(hook)->members);
}

static bool is_optional(const struct hook *hook)
{
	return I915_TRACE_OPTIONAL_TARGETS & BIT_ULL(probe_of(hook)->target);
}

static bool is_silent(const struct hook *hook)
{
	return !probe_of(hook)->tracepoint && i915_trace_canary_is_silent();
}

/* An event needs all of its probes: with some of them, its counts would be wrong unnoticed. */
static u64 usable_events(void)
{
	u64 events = I915_TRACE_SWITCHES;
	struct hook *hook;

	for_each_hook(hook)
		if (!is_usable(hook) && !is_optional(hook))
			events &= ~I915_TRACE_BIT(target_of(hook)->event);
	return events;
}

static bool is_needed(const struct hook *hook, u64 events)
{
	return is_usable(hook) &&
	       (events & (I915_TRACE_BIT(target_of(hook)->event) | probe_of(hook)->also_serves));
}

static void set_attached(struct hook *hook, bool attached)
{
	spin_lock(&miss_lock);
	hook->attached = attached;
	hook->misses_told = 0;
	spin_unlock(&miss_lock);
}

static int attach(struct hook *hook)
{
	const struct i915_trace_probe *probe = probe_of(hook);

	if (probe->prepare)
		probe->prepare();
	if (probe->tracepoint)
		return tracepoint_probe_register(hook->tp, probe->tracepoint, NULL);

	prepare_kprobe(hook);
	return probe->leave ? register_kretprobe(&hook->rp) : register_kprobe(&hook->rp.kp);
}

static bool involves_kprobes(u64 events)
{
	struct hook *hook;

	for_each_hook(hook)
		if (!probe_of(hook)->tracepoint && (hook->attached || is_needed(hook, events)))
			return true;
	return false;
}

/* Attaches what @events need. A failure makes its event unavailable until the next try. */
void i915_trace_hooks_attach(u64 events)
{
	struct hook *hook;

	lockdep_assert_held(&i915_trace_lock);

	events &= usable_events();
	if (involves_kprobes(events))
		i915_trace_canary_test();

	for_each_hook(hook) {
		if (hook->attached || !is_needed(hook, events) || is_silent(hook))
			continue;

		hook->error = attach(hook);
		if (!hook->error)
			set_attached(hook, true);
	}
}

/*
 * Detaches what @events do not need. Kprobes go in batches, each one grace period.
 *
 * A kprobe that is removed while ftrace is off leaves flags in ftrace's record of
 * the function, at which ftrace later warns and shuts itself down. So silent
 * kprobes stay until they fire again, unless @now.
 */
void i915_trace_hooks_trim(u64 events, bool now)
{
	bool keep_kprobes = !now && i915_trace_canary_is_silent();
	struct kretprobe *returns[HOOK_COUNT];
	struct kprobe *entries[HOOK_COUNT];
	int return_count = 0, entry_count = 0;
	struct hook *hook;

	lockdep_assert_held(&i915_trace_lock);

	events &= usable_events();
	for_each_hook(hook) {
		const struct i915_trace_probe *probe = probe_of(hook);

		if (!hook->attached || is_needed(hook, events) ||
		    (keep_kprobes && !probe->tracepoint))
			continue;

		set_attached(hook, false);
		if (probe->tracepoint)
			tracepoint_probe_unregister(hook->tp, probe->tracepoint, NULL);
		else if (probe->leave)
			returns[return_count++] = &hook->rp;
		else
			entries[entry_count++] = &hook->rp.kp;
	}
	unregister_kretprobes(returns, return_count);
	unregister_kprobes(entries, entry_count);
	if (!keep_kprobes && !involves_kprobes(events))
		i915_trace_canary_release();
}

u64 i915_trace_hooks_available(void)
{
	u64 events = usable_events();
	struct hook *hook;

	for_each_hook(hook)
		if ((hook->error || is_silent(hook)) && !is_optional(hook))
			events &= ~I915_TRACE_BIT(target_of(hook)->event);

	/* It takes the fence's spinlock_t with preemption off, which on PREEMPT_RT could sleep. */
	if (!(events & I915_TRACE_EVENT(SUBMIT)) || IS_ENABLED(CONFIG_PREEMPT_RT))
		events &= ~I915_TRACE_EVENT(PROMPT_COMPLETION);
	return events;
}

static void explain(const struct hook *hook, struct seq_file *m)
{
	const struct i915_trace_target *target = target_of(hook);

	if (is_usable(hook) && !hook->error)
		seq_puts(m, I915_TRACE_SILENT_KPROBES);
	else if (is_usable(hook))
		seq_printf(m, "attaching to %s failed: %pe", target->name, ERR_PTR(hook->error));
	else if (verdict_on(hook) == I915_TRACE_DIFFERS)
		seq_printf(m, "%s has another signature in this kernel", target->name);
	else if (!hook->found)
		seq_printf(m, "this kernel has no %s %s",
			   probe_of(hook)->tracepoint ? "tracepoint" : "function to probe called",
			   target->name);
	else if (verdict_on(hook) == I915_TRACE_ABSENT)
		seq_printf(m, "%s is not in this kernel's BTF, so its arguments are unknown",
			   target->name);
	else
		i915_trace_offsets_explain(target->members, m);
}

static bool is_missing(const struct hook *hook)
{
	return hook->error || !is_usable(hook) || is_silent(hook);
}

/* Says why event @id is not available. */
void i915_trace_hooks_explain(u32 id, struct seq_file *m)
{
	const struct hook *hook;

	for_each_hook(hook)
		if (target_of(hook)->event == id && is_missing(hook) && !is_optional(hook))
			return explain(hook, m);
	seq_puts(m, "needs submit, and a kernel without PREEMPT_RT");
}

/* Adds a line for each probe that an event is doing without. */
void i915_trace_hooks_show_optional(struct seq_file *m)
{
	const struct hook *hook;

	for_each_hook(hook) {
		if (!is_optional(hook) || !is_missing(hook))
			continue;
		seq_printf(m, "without: %s (", target_of(hook)->name);
		explain(hook, m);
		seq_puts(m, ")\n");
	}
}

unsigned int i915_trace_hooks_attached(void)
{
	unsigned int count = 0;
	struct hook *hook;

	for_each_hook(hook)
		count += hook->attached;
	return count;
}

/*
 * The kernel skips a kprobe that fires in an interrupt taken during another,
 * and only counts it. Passes on the counts that have not been told yet.
 */
void i915_trace_hooks_collect_misses(void (*tell)(u32 id, u64 count))
{
	struct hook *hook;

	spin_lock(&miss_lock);
	for_each_hook(hook) {
		unsigned long misses;

		if (!hook->attached)
			continue;

		misses = READ_ONCE(hook->rp.kp.nmissed) + READ_ONCE(hook->rp.nmissed);
		if (misses > hook->misses_told) {
			tell(target_of(hook)->event, misses - hook->misses_told);
			hook->misses_told = misses;
		}
	}
	spin_unlock(&miss_lock);
}
