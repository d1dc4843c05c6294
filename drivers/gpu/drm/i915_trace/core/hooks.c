// SPDX-License-Identifier: GPL-2.0 OR MIT
#include <linux/module.h>
#include <linux/seq_file.h>
#include <linux/slab.h>
#include <linux/tracepoint.h>

#include "canary.h"
#include "events.h"
#include "hooks.h"
#include "offsets.h"

/* Waits and domain changes sleep until the GPU is done, so many may be under way at once. */
#define CALLS_IN_FLIGHT 256

/* The kernel's side of a probe. Drivers that have the same probe share one. */
struct attachment {
	unsigned int users;
	const u8 *verdict;
	struct kretprobe rp; /* a plain kprobe is its .kp */
	char symbol[48];
};

struct i915_trace_hook {
	const struct i915_trace_driver *driver;
	const struct i915_trace_probe *probe;
	const struct i915_trace_target *target;
	const u8 *verdict;
	bool found;
	bool attached;
	int error;
	struct tracepoint *tp;
	unsigned long misses_told;
	struct attachment *at;
	struct attachment own;
};

/* Guards misses_told, and changes of attached. Reads take it, so it is not the slow mutex. */
static DEFINE_SPINLOCK(miss_lock);

#define for_each_hook(hook, driver) \
	for ((hook) = (driver)->hooks; (hook) < (driver)->hooks + (driver)->target_count; (hook)++)

static struct attachment *attachment_for(struct i915_trace_hook *hook)
{
	const struct i915_trace_driver *driver;
	struct i915_trace_hook *other;

	i915_trace_for_each_driver(driver)
		for_each_hook(other, driver)
			if (other->probe == hook->probe)
				return other->at;
	hook->own.verdict = hook->verdict;
	return &hook->own;
}

int i915_trace_hooks_create(struct i915_trace_driver *driver)
{
	const struct i915_trace_probe *const *list, *probe;
	unsigned int count = 0;

	driver->hooks = kvcalloc(driver->target_count, sizeof(*driver->hooks), GFP_KERNEL);
	if (!driver->hooks)
		return -ENOMEM;

	for (list = driver->probes; *list; list++) {
		for (probe = *list; probe->tracepoint || probe->entry || probe->leave; probe++) {
			struct i915_trace_hook *hook = &driver->hooks[probe->target];

			count += !hook->probe;
			hook->driver = driver;
			hook->probe = probe;
			hook->target = &driver->targets[probe->target];
			hook->verdict = &driver->build->verdicts[probe->target];
			hook->at = attachment_for(hook);
		}
	}
	if (!WARN_ON(count != driver->target_count))
		return 0;
	i915_trace_hooks_destroy(driver);
	return -EINVAL;
}

void i915_trace_hooks_destroy(struct i915_trace_driver *driver)
{
	kvfree(driver->hooks);
	driver->hooks = NULL;
}

static enum i915_trace_verdict verdict_on(const struct i915_trace_hook *hook)
{
	return READ_ONCE(*hook->verdict);
}

/* Whether the function that @kp is on is known to have the signature that its probe expects. */
bool i915_trace_hook_is_checked(const struct kprobe *kp)
{
	return READ_ONCE(*container_of(kp, struct attachment, rp.kp)->verdict) ==
	       I915_TRACE_MATCHES;
}

/* A kprobe cannot be registered a second time as the first left it. */
static void prepare_kprobe(struct i915_trace_hook *hook)
{
	bool in_module = hook->target->kind == I915_TRACE_FUNCTION && !hook->driver->is_builtin;
	const struct i915_trace_probe *probe = hook->probe;

	snprintf(hook->at->symbol, sizeof(hook->at->symbol), "%s%s%s",
		 in_module ? hook->driver->name : "", in_module ? ":" : "", hook->target->name);
	hook->at->rp = (struct kretprobe){
		.kp = { .symbol_name = hook->at->symbol, .pre_handler = probe->entry },
		.entry_handler = probe->enter,
		.handler = probe->leave,
		.data_size = probe->data_size,
		.maxactive = CALLS_IN_FLIGHT,
	};
}

static void offer_tracepoint(struct tracepoint *tp, void *data)
{
	const struct i915_trace_driver *driver = data;
	struct i915_trace_hook *hook;

	for_each_hook(hook, driver) {
		if (hook->probe->tracepoint && !strcmp(hook->target->name, tp->name)) {
			hook->tp = tp;
			hook->found = true;
		}
	}
}

/* As i915_trace_find_function(), with one grace period for all. */
static void find_functions(const struct i915_trace_driver *driver)
{
	struct kprobe *registered[I915_TRACE_TARGETS_MAX];
	struct i915_trace_hook *hook;
	int count = 0;

	for_each_hook(hook, driver) {
		hook->found |= hook->at->users;
		if (hook->probe->tracepoint || hook->at->users)
			continue;

		prepare_kprobe(hook);
		hook->at->rp.kp.flags = KPROBE_FLAG_DISABLED;
		hook->found = !register_kprobe(&hook->at->rp.kp);
		if (hook->found)
			registered[count++] = &hook->at->rp.kp;
	}
	unregister_kprobes(registered, count);
}

static bool lacks_function(const struct i915_trace_hook *hook)
{
	return hook->driver->build->lacks &&
	       (hook->target->members & hook->driver->function_members);
}

static bool is_usable(const struct i915_trace_hook *hook)
{
	return hook->found && !lacks_function(hook) && verdict_on(hook) <= I915_TRACE_MATCHES &&
	       !(hook->probe->needs_check && verdict_on(hook) == I915_TRACE_UNCHECKED) &&
	       i915_trace_offsets_known(hook->driver, hook->target->members);
}

static bool is_optional(const struct i915_trace_hook *hook)
{
	return hook->driver->optional_targets & BIT_ULL(hook->probe->target);
}

static bool is_silent(const struct i915_trace_hook *hook)
{
	return !hook->probe->tracepoint && i915_trace_canary_is_silent();
}

static u64 events_of(const struct i915_trace_hook *hook)
{
	return I915_TRACE_BIT(hook->target->event) | hook->probe->also_gives;
}

/* An event needs all of its probes: with some of them, its counts would be wrong unnoticed. */
static u64 usable_events(const struct i915_trace_driver *driver)
{
	u64 events = driver->events | I915_TRACE_EVENT(PROMPT_COMPLETION);
	struct i915_trace_hook *hook;

	/* Fences are signalled with interrupts on there, so wake-ups cannot be matched to them. */
	if (IS_ENABLED(CONFIG_PREEMPT_RT))
		events &= ~I915_TRACE_EVENT(FENCE_WAIT);
	for_each_hook(hook, driver)
		if (!is_usable(hook) && !is_optional(hook))
			events &= ~events_of(hook);
	return events;
}

static bool is_needed(const struct i915_trace_hook *hook, u64 events)
{
	return is_usable(hook) && (events & (events_of(hook) | hook->probe->also_serves));
}

static unsigned long misses_of(const struct i915_trace_hook *hook)
{
	return READ_ONCE(hook->at->rp.kp.nmissed) + READ_ONCE(hook->at->rp.nmissed);
}

static void set_attached(struct i915_trace_hook *hook, bool attached)
{
	spin_lock(&miss_lock);
	hook->attached = attached;
	hook->misses_told = hook->at->users ? misses_of(hook) : 0;
	hook->at->users += attached ? 1 : -1;
	spin_unlock(&miss_lock);
}

static int attach(struct i915_trace_hook *hook)
{
	const struct i915_trace_probe *probe = hook->probe;

	if (hook->at->users)
		return 0;
	if (probe->prepare)
		probe->prepare();
	if (probe->tracepoint)
		return tracepoint_probe_register(hook->tp, probe->tracepoint, NULL);

	prepare_kprobe(hook);
	return probe->leave ? register_kretprobe(&hook->at->rp) : register_kprobe(&hook->at->rp.kp);
}

static bool involves_kprobes(const struct i915_trace_driver *driver, u64 events)
{
	struct i915_trace_hook *hook;

	for_each_hook(hook, driver)
		if (!hook->probe->tracepoint && (hook->attached || is_needed(hook, events)))
			return true;
	return false;
}

/* Attaches what @events need. A failure makes its event unavailable until the next try. */
void i915_trace_hooks_attach(const struct i915_trace_driver *driver, u64 events)
{
	struct i915_trace_hook *hook;

	lockdep_assert_held(&i915_trace_lock);

	events &= usable_events(driver);
	if (i915_trace_canary_is_silent() || involves_kprobes(driver, events))
		i915_trace_canary_test();

	for_each_hook(hook, driver) {
		if (hook->attached || !is_needed(hook, events) || is_silent(hook))
			continue;

		hook->error = attach(hook);
		if (!hook->error)
			set_attached(hook, true);
	}
}

/*
 * Detaches what @events do not need. Kprobes go in batches, each one grace period.
 * Silent ones stay, unless @now; canary.c says why.
 */
void i915_trace_hooks_trim(const struct i915_trace_driver *driver, u64 events, bool now)
{
	bool keep_kprobes = !now && i915_trace_canary_is_silent();
	struct kretprobe *returns[I915_TRACE_TARGETS_MAX];
	struct kprobe *entries[I915_TRACE_TARGETS_MAX];
	int return_count = 0, entry_count = 0;
	struct i915_trace_hook *hook;

	lockdep_assert_held(&i915_trace_lock);

	events &= usable_events(driver);
	for_each_hook(hook, driver) {
		const struct i915_trace_probe *probe = hook->probe;

		if (!hook->attached || is_needed(hook, events) ||
		    (keep_kprobes && !probe->tracepoint))
			continue;

		set_attached(hook, false);
		if (hook->at->users)
			continue;
		if (probe->tracepoint)
			tracepoint_probe_unregister(hook->tp, probe->tracepoint, NULL);
		else if (probe->leave)
			returns[return_count++] = &hook->at->rp;
		else
			entries[entry_count++] = &hook->at->rp.kp;
	}
	unregister_kretprobes(returns, return_count);
	unregister_kprobes(entries, entry_count);

	for_each_hook(hook, driver)
		if (hook->probe->finish && !hook->at->users)
			hook->probe->finish();
}

/* No device is bound while the driver comes or goes. ftrace's records go with a module. */
void i915_trace_hooks_find(const struct i915_trace_driver *driver, bool present)
{
	const struct module *mod = driver->build->module;
	struct i915_trace_hook *hook;
	unsigned int i;

	i915_trace_hooks_trim(driver, 0, true);
	for_each_hook(hook, driver) {
		hook->found = false;
		hook->error = 0;
		hook->tp = NULL;
	}
	if (!present)
		return;

	for_each_kernel_tracepoint(offer_tracepoint, (void *)driver);
	for (i = 0; mod && i < mod->num_tracepoints; i++)
		offer_tracepoint(tracepoint_ptr_deref(&mod->tracepoints_ptrs[i]), (void *)driver);
	find_functions(driver);
}

u64 i915_trace_hooks_available(const struct i915_trace_driver *driver)
{
	u64 events = usable_events(driver);
	struct i915_trace_hook *hook;

	for_each_hook(hook, driver)
		if ((hook->error || is_silent(hook)) && !is_optional(hook))
			events &= ~events_of(hook);

	/* It takes the fence's spinlock_t with preemption off, which on PREEMPT_RT could sleep. */
	if (!driver->always_prompt &&
	    (!(events & I915_TRACE_EVENT(SUBMIT)) || IS_ENABLED(CONFIG_PREEMPT_RT)))
		events &= ~I915_TRACE_EVENT(PROMPT_COMPLETION);
	return events;
}

static void explain(const struct i915_trace_hook *hook, struct seq_file *m)
{
	const struct i915_trace_target *target = hook->target;

	if (is_usable(hook) && !hook->error)
		seq_puts(m, I915_TRACE_SILENT_KPROBES);
	else if (is_usable(hook))
		seq_printf(m, "attaching to %s failed: %pe", target->name, ERR_PTR(hook->error));
	else if (verdict_on(hook) == I915_TRACE_DIFFERS)
		seq_printf(m, "%s has another signature in this kernel", target->name);
	else if (!hook->found)
		seq_printf(m, "this kernel has no %s %s",
			   hook->probe->tracepoint ? "tracepoint" : "function to probe called",
			   target->name);
	else if (lacks_function(hook))
		seq_printf(m, "this kernel has no function called %s, by which requests are known",
			   hook->driver->build->lacks);
	else if (hook->probe->needs_check && verdict_on(hook) == I915_TRACE_UNCHECKED)
		seq_printf(m, "needs the signature of %s; run: i915-trace load", target->name);
	else if (verdict_on(hook) == I915_TRACE_ABSENT)
		seq_printf(m, "%s is not in this kernel's BTF, so its arguments are unknown",
			   target->name);
	else
		i915_trace_offsets_explain(hook->driver, target->members, m);
}

static bool is_missing(const struct i915_trace_hook *hook)
{
	return hook->error || !is_usable(hook) || is_silent(hook);
}

/* Says why event @id is not available. */
void i915_trace_hooks_explain(const struct i915_trace_driver *driver, u32 id, struct seq_file *m)
{
	const struct i915_trace_hook *hook;

	for_each_hook(hook, driver)
		if ((events_of(hook) & I915_TRACE_BIT(id)) && is_missing(hook) &&
		    !is_optional(hook))
			return explain(hook, m);
	seq_printf(m, "needs %sa kernel without PREEMPT_RT",
		   id == I915_TRACE_PROMPT_COMPLETION ? "submit, and " : "");
}

/* Adds a line for each probe that an event is doing without. */
void i915_trace_hooks_show_optional(const struct i915_trace_driver *driver, struct seq_file *m)
{
	const struct i915_trace_hook *hook;

	for_each_hook(hook, driver) {
		if (!is_optional(hook) || !is_missing(hook))
			continue;
		seq_printf(m, "without: %s (", hook->target->name);
		explain(hook, m);
		seq_puts(m, ")\n");
	}
}

unsigned int i915_trace_hooks_attached(bool only_kprobes)
{
	const struct i915_trace_driver *driver;
	unsigned int count = 0;
	struct i915_trace_hook *hook;

	i915_trace_for_each_driver(driver)
		for_each_hook(hook, driver)
			count += hook->own.users && !(only_kprobes && hook->probe->tracepoint);
	return count;
}

/*
 * The kernel skips a kprobe that fires in an interrupt taken during another,
 * and only counts it. Passes on the counts that have not been told yet.
 */
void i915_trace_hooks_collect_misses(const struct i915_trace_driver *driver,
				     void (*tell)(const struct i915_trace_driver *driver, u32 id,
						  u64 count))
{
	struct i915_trace_hook *hook;

	spin_lock(&miss_lock);
	for_each_hook(hook, driver) {
		unsigned long misses;

		if (!hook->attached)
			continue;

		misses = misses_of(hook);
		if (misses > hook->misses_told) {
			tell(driver, hook->target->event, misses - hook->misses_told);
			hook->misses_told = misses;
		}
	}
	spin_unlock(&miss_lock);
}
