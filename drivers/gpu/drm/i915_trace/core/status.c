// SPDX-License-Identifier: GPL-2.0 OR MIT
/* i915_trace_status: "key: value" lines. */
#include <linux/module.h>
#include <linux/seq_file.h>

#include "canary.h"
#include "events.h"
#include "hooks.h"
#include "offsets.h"
#include "reader.h"
#include "status.h"
#include "text.h"

static void show_events(struct seq_file *m, const struct i915_trace_device *device)
{
	u64 available = i915_trace_hooks_available(device->driver);
	unsigned int id;

	i915_trace_for_each_bit(id, I915_TRACE_SWITCHES) {
		seq_printf(m, "%s: ", i915_trace_events[id].name);
		if (available & I915_TRACE_BIT(id)) {
			seq_puts(m, device->default_events & I915_TRACE_BIT(id) ? "on\n" : "off\n");
		} else if (I915_TRACE_BIT(id) & I915_TRACE_ALL_EVENTS & ~device->driver->events) {
			seq_printf(m, "absent (%s has no such event)\n", device->driver->name);
		} else {
			seq_puts(m, "unavailable (");
			i915_trace_hooks_explain(device->driver, id, m);
			seq_puts(m, ")\n");
		}
	}
}

static void show_readers(struct seq_file *m, struct i915_trace_device *device)
{
	u64 lost = device->lost_by_past_readers;
	struct i915_trace_reader *reader;
	unsigned int count = 0;
	char events[448];

	list_for_each_entry(reader, &device->readers, link) {
		lost += i915_trace_ring_lost(&reader->ring);
		count++;
	}
	seq_printf(m, "lost: %llu\nreaders: %u\n", lost, count);

	list_for_each_entry(reader, &device->readers, link) {
		i915_trace_text_format_set(events, sizeof(events), reader->ring.events);
		seq_printf(m,
			   "reader: pid=%d ring_size=%u queued=%u lost=%llu follows=%s events=%s\n",
			   reader->pid, reader->ring.size, i915_trace_ring_queued(&reader->ring),
			   i915_trace_ring_lost(&reader->ring),
			   reader->follows_default ? "default" : "own", events);
	}
}

static int status_show(struct seq_file *m, void *unused)
{
	struct i915_trace_device *device = m->private;

	if (mutex_lock_killable(&i915_trace_lock))
		return -EINTR;

	i915_trace_canary_test();
	i915_trace_readers_update();
	show_events(m, device);
	i915_trace_offsets_show(device->driver, m);
	seq_printf(m, "kprobes: %s\n", i915_trace_canary_is_silent() ? "silent" : "firing");
	if (i915_trace_canary_holds_module())
		seq_puts(m, "held: the module cannot be unloaded until kprobes fire again\n");
	i915_trace_hooks_show_optional(device->driver, m);
	seq_printf(m, "probes: %u\n", i915_trace_hooks_attached(false));
	show_readers(m, device);

	mutex_unlock(&i915_trace_lock);
	return 0;
}

static int status_open(struct inode *inode, struct file *file)
{
	return single_open(file, status_show, inode->i_private);
}

const struct file_operations i915_trace_status_fops = {
	.owner = THIS_MODULE,
	.open = status_open,
	.read = seq_read,
	.llseek = seq_lseek,
	.release = single_release,
};
