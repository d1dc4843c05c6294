// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Readers, and the keeping of their rings and the hooks in step with what they want. */
#include <linux/moduleparam.h>
#include <linux/slab.h>
#include <linux/tracepoint.h>
#include <linux/workqueue.h>

#include "canary.h"
#include "command.h"
#include "events.h"
#include "hooks.h"
#include "reader.h"

/* A probe visits every reader, so their number bounds what it can cost. */
#define MAX_READERS 32

static void recheck_kprobes(struct work_struct *work);
static DECLARE_DELAYED_WORK(recheck, recheck_kprobes);

static unsigned int ring_size = 65536;

static int ring_size_set(const char *value, const struct kernel_param *kp)
{
	return param_set_uint_minmax(value, kp, I915_TRACE_RING_MIN, I915_TRACE_RING_MAX);
}

static const struct kernel_param_ops ring_size_ops = {
	.set = ring_size_set,
	.get = param_get_uint,
};
module_param_cb(ring_size, &ring_size_ops, &ring_size, 0644);
MODULE_PARM_DESC(
	ring_size,
	"Records in each new reader's ring, rounded up to a power of two (16 to 4194304, default 65536)");

static void tell_missed(const struct i915_trace_driver *driver, u32 id, u64 count)
{
	struct i915_trace_device *device;
	struct i915_trace_reader *reader;

	rcu_read_lock();
	list_for_each_entry_rcu(device, &i915_trace_devices, link)
		list_for_each_entry_rcu(reader, &device->readers, link)
			if (device->driver == driver &&
			    i915_trace_reader_wants(reader, I915_TRACE_BIT(id)))
				i915_trace_ring_missed(&reader->ring, id, count);
	rcu_read_unlock();
}

void i915_trace_readers_collect_misses(void)
{
	const struct i915_trace_driver *driver;

	i915_trace_for_each_driver(driver)
		i915_trace_hooks_collect_misses(driver, tell_missed);
}

static void device_update(struct i915_trace_device *device, u64 available)
{
	struct i915_trace_reader *reader;
	u64 wanted = 0;

	list_for_each_entry(reader, &device->readers, link)
		wanted |= reader->wanted & available;
	WRITE_ONCE(device->prompt_completion, wanted & I915_TRACE_EVENT(PROMPT_COMPLETION));
	WRITE_ONCE(device->samples_runtime, wanted & I915_TRACE_EVENT(RUNTIME));

	list_for_each_entry(reader, &device->readers, link) {
		u64 events = reader->wanted & available;

		if (device->driver->always_prompt && (events & I915_TRACE_EVENT(COMPLETE)))
			events |= I915_TRACE_EVENT(PROMPT_COMPLETION);
		if (reader->ring.events != events)
			i915_trace_ring_set_events(&reader->ring, events);
	}
}

/* Hooks go on before a mask record promises their events, and come off after. */
static void driver_update(const struct i915_trace_driver *driver)
{
	struct i915_trace_device *device;
	struct i915_trace_reader *reader;
	u64 wanted = 0;

	list_for_each_entry(device, &i915_trace_devices, link) {
		if (device->driver != driver)
			continue;
		list_for_each_entry(reader, &device->readers, link)
			wanted |= reader->wanted;
	}

	i915_trace_hooks_attach(driver, wanted);
	i915_trace_hooks_collect_misses(driver, tell_missed);
	list_for_each_entry(device, &i915_trace_devices, link)
		if (device->driver == driver)
			device_update(device, i915_trace_hooks_available(driver));
	i915_trace_hooks_trim(driver, wanted, false);
}

void i915_trace_readers_update(void)
{
	const struct i915_trace_driver *driver;

	lockdep_assert_held(&i915_trace_lock);

	i915_trace_for_each_driver(driver)
		driver_update(driver);

	if (i915_trace_canary_holds_module())
		schedule_delayed_work(&recheck, HZ);
	else if (!i915_trace_canary_is_silent() && !i915_trace_hooks_attached(true))
		i915_trace_canary_release();
}

static void recheck_kprobes(struct work_struct *work)
{
	mutex_lock(&i915_trace_lock);
	i915_trace_readers_update();
	mutex_unlock(&i915_trace_lock);
}

/* A canary that has never fired is on a function of ours, whose record goes with the module. */
void i915_trace_readers_exit(void)
{
	cancel_delayed_work_sync(&recheck);
	mutex_lock(&i915_trace_lock);
	i915_trace_canary_release();
	mutex_unlock(&i915_trace_lock);
}

/* Kprobes can be switched off and on behind our back. A reader hears of that at its next read. */
void i915_trace_readers_check_kprobes(void)
{
	if (!i915_trace_canary_has_changed() || mutex_lock_killable(&i915_trace_lock))
		return;
	i915_trace_readers_update();
	mutex_unlock(&i915_trace_lock);
}

/* Takes @device off the list. Its readers get what is in their rings, and then an error. */
void i915_trace_readers_end(struct i915_trace_device *device)
{
	struct i915_trace_reader *reader;

	i915_trace_readers_collect_misses();
	device->unbound = true;
	list_del_rcu(&device->link);
	i915_trace_readers_update();

	/* A tracepoint's probe may have been preempted before it took RCU-sched. */
	tracepoint_synchronize_unregister();
	synchronize_rcu();

	list_for_each_entry(reader, &device->readers, link) {
		/* Pairs with the acquire in has_ended(). */
		smp_store_release(&reader->ended, true);
		wake_up_interruptible_all(&reader->ring.wait);
	}
}

/* Changes @reader alone or, if that is NULL, the default and those that follow it. */
int i915_trace_readers_command(struct i915_trace_device *device, struct i915_trace_reader *reader,
			       const struct i915_trace_command *command)
{
	if (mutex_lock_killable(&i915_trace_lock))
		return -EINTR;

	if (device->unbound) {
		mutex_unlock(&i915_trace_lock);
		return -ENODEV;
	}

	if (!reader) {
		device->default_events = i915_trace_command_apply(command, device->default_events);
		list_for_each_entry(reader, &device->readers, link)
			if (reader->follows_default)
				reader->wanted = device->default_events;
	} else if (command->on || command->off) {
		reader->wanted = i915_trace_command_apply(command, reader->wanted);
		reader->follows_default = false;
	}

	i915_trace_readers_update();
	mutex_unlock(&i915_trace_lock);
	return 0;
}

static int reader_add(struct i915_trace_reader *reader)
{
	struct i915_trace_device *device = reader->device;
	struct list_head *other;
	unsigned int count = 0;

	list_for_each(other, &device->readers)
		count++;
	if (count >= MAX_READERS)
		return -EBUSY;

	reader->wanted = device->default_events;
	reader->follows_default = true;
	list_add_tail_rcu(&reader->link, &device->readers);
	i915_trace_readers_update();

	/* A mask record follows the header even when it is empty, and so no change. */
	if (!reader->ring.events)
		i915_trace_ring_set_events(&reader->ring, 0);
	return 0;
}

struct i915_trace_reader *i915_trace_reader_open(struct i915_trace_device *device)
{
	struct i915_trace_reader *reader = kzalloc(sizeof(*reader), GFP_KERNEL_ACCOUNT);
	int err;

	if (!reader)
		return ERR_PTR(-ENOMEM);

	reader->device = device;
	reader->pid = current->tgid;
	mutex_init(&reader->read_lock);

	err = i915_trace_ring_init(&reader->ring, READ_ONCE(ring_size), &device->header);
	if (err)
		goto err_free;

	err = mutex_lock_killable(&i915_trace_lock);
	if (err)
		goto err_ring;
	err = reader_add(reader);
	mutex_unlock(&i915_trace_lock);
	if (err)
		goto err_ring;

	kref_get(&device->ref);
	return reader;

err_ring:
	i915_trace_ring_fini(&reader->ring);
err_free:
	kfree(reader);
	return ERR_PTR(err);
}

void i915_trace_reader_close(struct i915_trace_reader *reader)
{
	struct i915_trace_device *device = reader->device;

	mutex_lock(&i915_trace_lock);
	i915_trace_readers_collect_misses();
	list_del_rcu(&reader->link);
	device->lost_by_past_readers += i915_trace_ring_lost(&reader->ring);
	i915_trace_readers_update();
	mutex_unlock(&i915_trace_lock);

	synchronize_rcu();
	i915_trace_ring_fini(&reader->ring);
	mutex_destroy(&reader->read_lock);
	kfree(reader);
	i915_trace_device_put(device);
}
