// SPDX-License-Identifier: GPL-2.0 OR MIT
/*
 * Fires one of i915's request tracepoints, so that whatever is attached to it
 * runs, on a real request. Only for a guest: it makes up events.
 *
 *	insmod i915_trace_bench.ko; submit a request
 *	echo i915_request_add > /sys/module/i915_trace_bench/parameters/run
 *	cat /sys/module/i915_trace_bench/parameters/total_ns
 */
#include <linux/dma-fence.h>
#include <linux/module.h>
#include <linux/tracepoint.h>

struct i915_request;

static unsigned int count = 20000;
module_param(count, uint, 0444);

static unsigned long long total_ns;
module_param(total_ns, ullong, 0444);

static struct module *i915;
static struct tracepoint *add;
static struct dma_fence *request;

static struct tracepoint *find_tracepoint(const char *name)
{
	unsigned int i;

	for (i = 0; i915 && i < i915->num_tracepoints; i++) {
		struct tracepoint *tp = tracepoint_ptr_deref(&i915->tracepoints_ptrs[i]);

		if (sysfs_streq(tp->name, name))
			return tp;
	}
	return NULL;
}

static void keep_request(void *data, struct i915_request *rq)
{
	if (!request)
		request = dma_fence_get((struct dma_fence *)rq);
}

static void stop_keeping(void)
{
	if (add)
		tracepoint_probe_unregister(add, keep_request, NULL);
	add = NULL;
	tracepoint_synchronize_unregister();
}

static int run_set(const char *name, const struct kernel_param *kp)
{
	struct tracepoint *tp = find_tracepoint(name);
	void (*fire)(void *data, struct i915_request *rq);
	unsigned int i;
	u64 start;

	if (!tp || !request)
		return -ENOENT;
	stop_keeping();

	fire = tp->iterator;
	preempt_disable();
	start = ktime_get_ns();
	for (i = 0; i < count; i++)
		fire(NULL, (struct i915_request *)request);
	total_ns = ktime_get_ns() - start;
	preempt_enable();
	return 0;
}

static const struct kernel_param_ops run_ops = { .set = run_set };
module_param_cb(run, &run_ops, NULL, 0200);

static int module_event(struct notifier_block *nb, unsigned long state, void *data)
{
	struct module *mod = ((struct tp_module *)data)->mod;

	if (state == MODULE_STATE_COMING && !strcmp(mod->name, "i915") && try_module_get(mod))
		i915 = mod;
	return NOTIFY_DONE;
}

static int __init bench_init(void)
{
	struct notifier_block notifier = { .notifier_call = module_event };
	int err = register_tracepoint_module_notifier(&notifier);

	if (err)
		return err;
	unregister_tracepoint_module_notifier(&notifier);

	add = find_tracepoint("i915_request_add");
	err = add ? tracepoint_probe_register(add, keep_request, NULL) : -ENODEV;
	if (err)
		module_put(i915);
	return err;
}
module_init(bench_init);

static void __exit bench_exit(void)
{
	stop_keeping();
	dma_fence_put(request);
	module_put(i915);
}
module_exit(bench_exit);

MODULE_DESCRIPTION("Measures the probes on i915's request tracepoints");
MODULE_LICENSE("Dual MIT/GPL");
