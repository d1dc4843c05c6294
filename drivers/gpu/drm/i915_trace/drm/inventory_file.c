// SPDX-License-Identifier: GPL-2.0 OR MIT
/* i915_trace_buffers: an inventory as lines of text. Documentation/debugfs.md has the format. */
#include <linux/module.h>
#include <linux/seq_file.h>
#include <linux/slab.h>
#include <linux/string_helpers.h>

#include "inventory.h"
#include "inventory_file.h"

static void *entry_start(struct seq_file *m, loff_t *pos)
{
	struct i915_trace_inventory *inventory = m->private;

	if (!*pos)
		return SEQ_START_TOKEN;
	return *pos <= inventory->count ? &inventory->entries[*pos - 1] : NULL;
}

static void *entry_next(struct seq_file *m, void *entry, loff_t *pos)
{
	++*pos;
	return entry_start(m, pos);
}

static void entry_stop(struct seq_file *m, void *entry)
{
}

static void show_buffer(struct seq_file *m, const struct i915_trace_entry *entry)
{
	const struct i915_trace_placement *placement = &entry->placement;

	seq_put_decimal_ull(m, " ", entry->size);
	seq_putc(m, ' ');
	if (entry->origin)
		seq_puts(m, "imported");
	else if (placement->region == I915_TRACE_REGION_VRAM)
		seq_put_decimal_ull(m, "vram", placement->instance);
	else if (placement->region)
		seq_puts(m, i915_trace_name_of(I915_TRACE_FIELD_TO_REGION, placement->region));
	else
		seq_puts(m, "unknown");

	seq_putc(m, ' ');
	seq_putc(m, !placement->region ? '?' : placement->is_resident ? 'r' : '-');
	seq_putc(m, !placement->region ? '?' : placement->is_purgeable ? 'p' : '-');
	seq_putc(m, entry->is_private ? 'o' : '-');
	seq_put_decimal_ull(m, " ", entry->created_ns);
	seq_put_decimal_ull(m, " ", entry->used_ns);
	seq_put_decimal_ull(m, " ", entry->origin);
}

static int entry_show(struct seq_file *m, void *item)
{
	static const char *const kinds[] = { "process",	    "client",	  "handle",
					     "framebuffer", "descriptor", "mapping" };
	const struct i915_trace_inventory *inventory = m->private;
	const struct i915_trace_entry *entry = item;

	if (item == SEQ_START_TOKEN) {
		seq_printf(m, "inventory %llu %llu %llu %u\n", inventory->began_ns,
			   inventory->ended_ns, inventory->longest_lock_ns, inventory->skipped);
		return 0;
	}

	seq_puts(m, kinds[entry->kind]);
	seq_put_decimal_ull(m, " ", entry->holder);
	seq_put_decimal_ull(m, " ", entry->id);
	if (entry->kind == I915_TRACE_ENTRY_PROCESS) {
		seq_printf(m, " %d ", entry->parent);
		seq_escape_str(m, entry->comm, ESCAPE_OCTAL | ESCAPE_NAP | ESCAPE_APPEND, "\\ ");
	} else if (entry->kind != I915_TRACE_ENTRY_CLIENT) {
		show_buffer(m, entry);
	}
	seq_putc(m, '\n');
	return 0;
}

static const struct seq_operations entry_ops = {
	.start = entry_start,
	.next = entry_next,
	.stop = entry_stop,
	.show = entry_show,
};

static int inventory_release(struct inode *inode, struct file *file)
{
	struct seq_file *m = file->private_data;
	struct i915_trace_inventory *inventory = m->private;

	kvfree(inventory->entries);
	return seq_release_private(inode, file);
}

/* An unbind removes this file first, and so waits until an open has returned. */
static int inventory_open(struct inode *inode, struct file *file)
{
	struct i915_trace_inventory *inventory = __seq_open_private(file, &entry_ops,
								    sizeof(*inventory));
	int err = inventory ? i915_trace_inventory_take(inventory, inode->i_private) : -ENOMEM;

	if (err && inventory)
		inventory_release(inode, file);
	return err;
}

const struct file_operations i915_trace_inventory_fops = {
	.owner = THIS_MODULE,
	.open = inventory_open,
	.read = seq_read,
	.llseek = seq_lseek,
	.release = inventory_release,
};
