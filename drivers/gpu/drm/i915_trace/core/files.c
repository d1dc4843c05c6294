// SPDX-License-Identifier: GPL-2.0 OR MIT
/*
 * i915_trace and i915_trace_pipe. A descriptor that can read has a reader as
 * its private data; one that can only write has the device.
 */
#include <linux/debugfs.h>
#include <linux/poll.h>
#include <linux/slab.h>

#include "command.h"
#include "files.h"
#include "reader.h"
#include "status.h"
#include "text.h"

typedef ssize_t copy_fn(struct i915_trace_reader *reader, char __user *buffer, size_t size);

static struct i915_trace_reader *reader_of(struct file *file)
{
	return file->f_mode & FMODE_READ ? file->private_data : NULL;
}

static int trace_open(struct inode *inode, struct file *file)
{
	struct i915_trace_device *device = inode->i_private;
	struct i915_trace_reader *reader;

	if (file->f_mode & FMODE_READ) {
		reader = i915_trace_reader_open(device);
		if (IS_ERR(reader))
			return PTR_ERR(reader);
		file->private_data = reader;
	} else {
		kref_get(&device->ref);
		file->private_data = device;
	}
	return stream_open(inode, file);
}

static int pipe_open(struct inode *inode, struct file *file)
{
	struct i915_trace_text *text;
	int err;

	if (!(file->f_mode & FMODE_READ))
		return trace_open(inode, file);

	text = kzalloc(sizeof(*text), GFP_KERNEL_ACCOUNT);
	if (!text)
		return -ENOMEM;

	err = trace_open(inode, file);
	if (err)
		kfree(text);
	else
		reader_of(file)->text = text;
	return err;
}

static int trace_release(struct inode *inode, struct file *file)
{
	struct i915_trace_reader *reader = reader_of(file);

	if (reader) {
		kfree(reader->text);
		i915_trace_reader_close(reader);
	} else {
		i915_trace_device_put(file->private_data);
	}
	return 0;
}

static ssize_t copy_records(struct i915_trace_reader *reader, char __user *buffer, size_t size)
{
	const struct i915_trace_event *first;
	size_t done = 0, count;

	for (;;) {
		count = min_t(size_t, i915_trace_ring_peek(&reader->ring, &first),
			      (size - done) / sizeof(*first));
		if (!count)
			return done;
		if (copy_to_user(buffer + done, first, count * sizeof(*first)))
			return done ?: -EFAULT;

		i915_trace_ring_consume(&reader->ring, count);
		done += count * sizeof(*first);
	}
}

static ssize_t copy_text(struct i915_trace_reader *reader, char __user *buffer, size_t size)
{
	struct i915_trace_text *text = reader->text;
	const struct i915_trace_event *event;
	size_t done = 0, count;

	while (done < size) {
		if (text->copied == text->length) {
			if (!i915_trace_ring_peek(&reader->ring, &event))
				break;
			i915_trace_text_format(text, event);
			i915_trace_ring_consume(&reader->ring, 1);
			cond_resched();
		}

		count = min_t(size_t, text->length - text->copied, size - done);
		if (copy_to_user(buffer + done, text->line + text->copied, count))
			return done ?: -EFAULT;
		text->copied += count;
		done += count;
	}
	return done;
}

static bool has_ended(const struct i915_trace_reader *reader)
{
	/* Pairs with the release in i915_trace_readers_end(). */
	return smp_load_acquire(&reader->ended);
}

static bool has_data(const struct i915_trace_reader *reader)
{
	const struct i915_trace_text *text = reader->text;

	/* Without the read lock this is only a hint, which is all that waiting needs. */
	if (text && data_race(text->copied != text->length))
		return true;
	return i915_trace_ring_queued(&reader->ring);
}

/* Never returns 0: the 2009 reader would spin on it. */
static ssize_t read_with(copy_fn *copy, struct file *file, char __user *buffer, size_t size)
{
	struct i915_trace_reader *reader = file->private_data;

	for (;;) {
		bool ended = has_ended(reader);
		ssize_t ret;

		i915_trace_readers_check_kprobes();
		i915_trace_readers_collect_misses();

		if (mutex_lock_interruptible(&reader->read_lock))
			return -ERESTARTSYS;
		ret = copy(reader, buffer, size);
		mutex_unlock(&reader->read_lock);

		if (ret)
			return ret;
		if (ended)
			return -ENODEV;
		if (file->f_flags & O_NONBLOCK)
			return -EAGAIN;
		if (wait_event_interruptible(reader->ring.wait,
					     has_data(reader) || has_ended(reader)))
			return -ERESTARTSYS;
	}
}

static ssize_t trace_read(struct file *file, char __user *buffer, size_t size, loff_t *pos)
{
	if (size < sizeof(struct i915_trace_event))
		return -EINVAL;
	return read_with(copy_records, file, buffer, size);
}

static ssize_t pipe_read(struct file *file, char __user *buffer, size_t size, loff_t *pos)
{
	return size ? read_with(copy_text, file, buffer, size) : 0;
}

static __poll_t trace_poll(struct file *file, poll_table *table)
{
	struct i915_trace_reader *reader = reader_of(file);
	__poll_t ready = file->f_mode & FMODE_WRITE ? EPOLLOUT | EPOLLWRNORM : 0;

	if (!reader)
		return ready;

	poll_wait(file, &reader->ring.wait, table);
	i915_trace_readers_collect_misses();
	if (has_ended(reader))
		ready |= EPOLLHUP;
	if (has_data(reader))
		ready |= EPOLLIN | EPOLLRDNORM;
	return ready;
}

static ssize_t trace_write(struct file *file, const char __user *buffer, size_t size, loff_t *pos)
{
	struct i915_trace_reader *reader = reader_of(file);
	struct i915_trace_command command;
	char *text;
	int err;

	if (size > I915_TRACE_COMMAND_MAX)
		return -E2BIG;

	text = memdup_user_nul(buffer, size);
	if (IS_ERR(text))
		return PTR_ERR(text);
	err = i915_trace_command_parse(text, size, &command);
	kfree(text);

	if (!err)
		err = i915_trace_readers_command(reader ? reader->device : file->private_data,
						 reader, &command);
	return err ?: (ssize_t)size;
}

static const struct file_operations trace_fops = {
	.owner = THIS_MODULE,
	.open = trace_open,
	.read = trace_read,
	.write = trace_write,
	.poll = trace_poll,
	.release = trace_release,
};

static const struct file_operations pipe_fops = {
	.owner = THIS_MODULE,
	.open = pipe_open,
	.read = pipe_read,
	.write = trace_write,
	.poll = trace_poll,
	.release = trace_release,
};

/*
 * The streams do without debugfs's proxy, which would answer EIO after an
 * unbind and so strand what is in the rings. They are safe because only open
 * looks at the inode, and debugfs does guard that.
 */
void i915_trace_files_create(struct i915_trace_device *device, struct dentry *parent)
{
	if (IS_ERR_OR_NULL(parent))
		return;

	device->files[0] = debugfs_create_file_unsafe("i915_trace", 0600, parent, device,
						      &trace_fops);
	device->files[1] = debugfs_create_file_unsafe("i915_trace_pipe", 0600, parent, device,
						      &pipe_fops);
	device->files[2] = debugfs_create_file("i915_trace_status", 0444, parent, device,
					       &i915_trace_status_fops);
	device->files[3] = debugfs_create_file("i915_trace_buffers", 0400, parent, device,
					       device->driver->buffers_fops);
}

void i915_trace_files_remove(struct i915_trace_device *device)
{
	unsigned int i;

	for (i = 0; i < I915_TRACE_FILE_COUNT; i++)
		debugfs_remove(device->files[i]);
}
