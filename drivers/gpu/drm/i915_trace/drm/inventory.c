// SPDX-License-Identifier: GPL-2.0 OR MIT
/*
 * Walks everything that can hold a buffer: each client's handles and framebuffers, and each
 * process's descriptors and mappings.
 *
 * The walk goes in short steps. A step takes the lock of one list, which keeps the buffers on that
 * list alive, and drops it before anything is allocated. So we take no reference to a buffer or a
 * client, and the driver never waits for longer than a step.
 */
#include <drm/drm_device.h>
#include <drm/drm_file.h>
#include <drm/drm_framebuffer.h>
#include <drm/drm_gem.h>
#include <linux/delay.h>
#include <linux/dma-buf.h>
#include <linux/fdtable.h>
#include <linux/magic.h>
#include <linux/pid_namespace.h>
#include <linux/sched/mm.h>
#include <linux/sched/signal.h>
#include <linux/shmem_fs.h>

#include "../core/read.h"
#include "../core/task.h"
#include "gem.h"
#include "inventory.h"

#define STEP_ITEMS   32
#define STEP_ENTRIES (STEP_ITEMS * DRM_FORMAT_MAX_PLANES)
#define ENTRIES_MAX  SZ_4M
#define LOCK_TRIES   50

struct walk {
	struct i915_trace_inventory *inventory;
	const struct i915_trace_driver *driver;
	struct drm_device *drm;
	struct task_struct *task;
	unsigned long client; /* an address, only ever compared */
	unsigned long cursor; /* where the next step goes on, in whichever list it is */
	unsigned int items; /* in this step */
};

enum step_result {
	STEP_DONE,
	STEP_MORE,
	STEP_BUSY
};

static struct i915_trace_entry *add(struct walk *walk, u8 kind, u64 holder, u64 id)
{
	struct i915_trace_entry *entry = &walk->inventory->entries[walk->inventory->count++];

	*entry = (struct i915_trace_entry){ .kind = kind, .holder = holder, .id = id };
	return entry;
}

/* Only a buffer that has a file in shmem has a time of birth. */
static u64 created_ns(const struct drm_gem_object *obj)
{
	struct file *file = READ_ONCE(obj->filp);
	s64 time_ns;

	if (!IS_ENABLED(CONFIG_SHMEM) || !file || file_inode(file)->i_sb->s_magic != TMPFS_MAGIC)
		return 0;
	time_ns = timespec64_to_ns(&SHMEM_I(file_inode(file))->i_crtime) - ktime_mono_to_real(0);
	return max_t(s64, time_ns, 0);
}

/* A buffer keeps its last fences after they signal. Asking the driver about one could signal it. */
static u64 used_ns(struct dma_resv *resv, u64 now_ns)
{
	struct dma_resv_iter cursor;
	struct dma_fence *fence;
	u64 last_ns = 0;

	if (!dma_resv_trylock(resv))
		return 0;
	dma_resv_for_each_fence(&cursor, resv, DMA_RESV_USAGE_BOOKKEEP, fence) {
		if (dma_resv_iter_usage(&cursor) == DMA_RESV_USAGE_KERNEL)
			continue;
		if (test_bit_acquire(DMA_FENCE_FLAG_TIMESTAMP_BIT, &fence->flags))
			last_ns = max_t(u64, last_ns, ktime_to_ns(fence->timestamp));
		else
			last_ns = max(last_ns, now_ns);
	}
	dma_resv_unlock(resv);
	return last_ns;
}

static void add_buffer(struct walk *walk, u8 kind, u64 holder, const struct drm_gem_object *obj)
{
	struct i915_trace_entry *entry = add(walk, kind, holder, i915_trace_opaque_id(obj));

	entry->size = obj->size;
	entry->created_ns = created_ns(obj);
	entry->used_ns = used_ns(obj->resv, walk->inventory->began_ns);
	if (obj->import_attach)
		entry->origin = i915_trace_opaque_id(obj->import_attach->dmabuf->priv);
	entry->is_private = kind == I915_TRACE_ENTRY_HANDLE && !entry->origin &&
			    !READ_ONCE(obj->dma_buf) && !READ_ONCE(obj->name);
	walk->driver->locate(obj, &entry->placement);
}

static int make_room(struct i915_trace_inventory *inventory)
{
	size_t capacity = max_t(size_t, 2 * inventory->capacity, 2 * STEP_ENTRIES);
	struct i915_trace_entry *entries;

	if (inventory->capacity - inventory->count >= STEP_ENTRIES)
		return 0;
	if (capacity > ENTRIES_MAX)
		return -E2BIG;
	entries = kvmalloc_array(capacity, sizeof(*entries), GFP_KERNEL_ACCOUNT | __GFP_NOWARN);
	if (!entries)
		return -ENOMEM;

	if (inventory->count)
		memcpy(entries, inventory->entries, inventory->count * sizeof(*entries));
	kvfree(inventory->entries);
	inventory->entries = entries;
	inventory->capacity = capacity;
	return 0;
}

/* Steps only try for sleeping locks, since whoever has one may be stuck, and an unbind waits for us. */
static int walk_list(struct walk *walk, enum step_result (*step)(struct walk *walk))
{
	enum step_result result = STEP_MORE;
	unsigned int tries = 0;
	int err;

	for (walk->cursor = 0; result != STEP_DONE; cond_resched()) {
		err = fatal_signal_pending(current) ? -EINTR : make_room(walk->inventory);
		if (err)
			return err;

		walk->items = 0;
		result = step(walk);
		tries = result == STEP_BUSY ? tries + 1 : 0;
		if (tries == LOCK_TRIES) {
			walk->inventory->skipped++;
			break;
		}
		if (tries)
			usleep_range(1000, 2000);
	}
	return 0;
}

static bool step_is_full(struct walk *walk)
{
	return walk->items++ == STEP_ITEMS;
}

static enum step_result with_lock(struct walk *walk, struct mutex *lock,
				  enum step_result (*step)(struct walk *walk))
{
	u64 *longest_ns = &walk->inventory->longest_lock_ns, since_ns;
	enum step_result result;

	if (!mutex_trylock(lock))
		return STEP_BUSY;
	since_ns = ktime_get_ns();
	result = step(walk);
	*longest_ns = max(*longest_ns, ktime_get_ns() - since_ns);
	mutex_unlock(lock);
	return result;
}

/* Clients go in the order of their addresses, which holds however the list changes between steps. */
static struct drm_file *client_from(struct drm_device *drm, unsigned long address)
{
	struct drm_file *file, *first = NULL;

	lockdep_assert_held(&drm->filelist_mutex);
	list_for_each_entry(file, &drm->filelist, lhead)
		if ((unsigned long)file >= address && (!first || file < first))
			first = file;
	return first;
}

static struct drm_file *current_client(struct walk *walk)
{
	struct drm_file *file = client_from(walk->drm, walk->client);

	return (unsigned long)file == walk->client ? file : NULL;
}

static enum step_result find_next_client(struct walk *walk)
{
	walk->client = (unsigned long)client_from(walk->drm, walk->client + 1);
	return STEP_DONE;
}

static enum step_result add_handles(struct walk *walk)
{
	struct drm_file *file = current_client(walk);
	u64 client = i915_trace_opaque_id(file);
	struct drm_gem_object *obj;

	if (!file)
		return STEP_DONE;

	spin_lock(&file->table_lock);
	for (; (obj = idr_get_next_ul(&file->object_idr, &walk->cursor)) && !step_is_full(walk);
	     walk->cursor++)
		add_buffer(walk, I915_TRACE_ENTRY_HANDLE, client, obj);
	spin_unlock(&file->table_lock);
	return obj ? STEP_MORE : STEP_DONE;
}

/* The cursor is a place in the list, and @index is that of @fb. Returns false if the step is full. */
static bool add_framebuffer(struct walk *walk, u64 client, const struct drm_framebuffer *fb,
			    unsigned long index)
{
	unsigned int plane;

	if (index < walk->cursor)
		return true;
	if (step_is_full(walk))
		return false;
	for (plane = 0; plane < ARRAY_SIZE(fb->obj); plane++)
		if (fb->obj[plane])
			add_buffer(walk, I915_TRACE_ENTRY_FRAMEBUFFER, client, fb->obj[plane]);
	walk->cursor++;
	return true;
}

static enum step_result add_clients_framebuffers(struct walk *walk)
{
	struct drm_file *file = current_client(walk);
	struct drm_framebuffer *fb;
	unsigned long index = 0;

	if (!file)
		return STEP_DONE;
	if (!mutex_trylock(&file->fbs_lock))
		return STEP_BUSY;
	list_for_each_entry(fb, &file->fbs, filp_head)
		if (!add_framebuffer(walk, i915_trace_opaque_id(file), fb, index++))
			break;
	mutex_unlock(&file->fbs_lock);
	return walk->items > STEP_ITEMS ? STEP_MORE : STEP_DONE;
}

/* Both drivers take a framebuffer off this list before they let go of its buffers. */
static enum step_result add_all_framebuffers(struct walk *walk)
{
	struct drm_framebuffer *fb;
	unsigned long index = 0;

	list_for_each_entry(fb, &walk->drm->mode_config.fb_list, head)
		if (!add_framebuffer(walk, 0, fb, index++))
			return STEP_MORE;
	return STEP_DONE;
}

static enum step_result step_to_next_client(struct walk *walk)
{
	return with_lock(walk, &walk->drm->filelist_mutex, find_next_client);
}

static enum step_result step_handles(struct walk *walk)
{
	return with_lock(walk, &walk->drm->filelist_mutex, add_handles);
}

static enum step_result step_clients_framebuffers(struct walk *walk)
{
	return with_lock(walk, &walk->drm->filelist_mutex, add_clients_framebuffers);
}

/* A device that cannot set modes has never initialised the lock. */
static enum step_result step_all_framebuffers(struct walk *walk)
{
	return READ_ONCE(walk->drm->mode_config.num_fb) ?
		       with_lock(walk, &walk->drm->mode_config.fb_lock, add_all_framebuffers) :
		       STEP_DONE;
}

static int walk_clients(struct walk *walk)
{
	for (;;) {
		unsigned long last = walk->client;
		int err = walk_list(walk, step_to_next_client);

		if (err || walk->client <= last)
			return err;
		err = walk_list(walk, step_handles) ?: walk_list(walk, step_clients_framebuffers);
		if (err)
			return err;
	}
}

/* Any driver may have exported it, so what it points to is not trusted until it proves to be ours. */
static const struct drm_gem_object *object_of_dma_buf(struct walk *walk, struct file *file)
{
	const struct dma_buf *dma_buf = file->private_data;
	u64 resv;

	if (file_inode(file)->i_sb->s_magic != DMA_BUF_MAGIC || !dma_buf ||
	    i915_trace_drm_of_object(dma_buf->priv) != walk->drm ||
	    !i915_trace_read(dma_buf->priv + offsetof(struct drm_gem_object, resv), sizeof(void *),
			     &resv))
		return NULL;
	return resv == (unsigned long)dma_buf->resv ? dma_buf->priv : NULL;
}

static bool maps_device(struct walk *walk, const struct file *file)
{
	return file->f_mapping == walk->drm->anon_inode->i_mapping;
}

/* Under xe a mapping keeps its client open. i915 gives mappings a file of their own. */
static void add_file(struct walk *walk, u8 kind, struct file *file)
{
	const struct drm_gem_object *obj = object_of_dma_buf(walk, file);

	if (obj)
		add_buffer(walk, kind, walk->task->tgid, obj);
	else if (maps_device(walk, file) && S_ISCHR(file_inode(file)->i_mode))
		add(walk, I915_TRACE_ENTRY_CLIENT, walk->task->tgid,
		    i915_trace_opaque_id(file->private_data));
}

static int visit_descriptor(const void *context, struct file *file, unsigned int fd)
{
	struct walk *walk = (struct walk *)context;

	walk->cursor = fd;
	if (step_is_full(walk))
		return STEP_MORE;
	add_file(walk, I915_TRACE_ENTRY_DESCRIPTOR, file);
	return STEP_DONE;
}

static enum step_result step_descriptors(struct walk *walk)
{
	enum step_result result;

	task_lock(walk->task);
	result = iterate_fd(walk->task->files, walk->cursor, visit_descriptor, walk);
	task_unlock(walk->task);
	return result;
}

static void add_mapping(struct walk *walk, const struct vm_area_struct *vma)
{
	const void *obj = vma->vm_private_data;

	add_file(walk, I915_TRACE_ENTRY_MAPPING, vma->vm_file);
	if (!maps_device(walk, vma->vm_file))
		return;
	if (i915_trace_drm_of_object(obj) != walk->drm && walk->driver->mapped_object)
		obj = walk->driver->mapped_object(obj);
	if (i915_trace_drm_of_object(obj) == walk->drm)
		add_buffer(walk, I915_TRACE_ENTRY_MAPPING, walk->task->tgid, obj);
}

static enum step_result step_mappings(struct walk *walk)
{
	struct mm_struct *mm = get_task_mm(walk->task);
	enum step_result result = STEP_BUSY;
	struct vm_area_struct *vma;

	if (!mm)
		return STEP_DONE;

	if (mmap_read_trylock(mm)) {
		for (; (vma = find_vma(mm, walk->cursor)) && !step_is_full(walk);
		     walk->cursor = vma->vm_end)
			if (vma->vm_file)
				add_mapping(walk, vma);
		result = vma ? STEP_MORE : STEP_DONE;
		mmap_read_unlock(mm);
	}
	/* If the process has ended meanwhile, freeing its memory is not for us to wait for. */
	mmput_async(mm);
	return result;
}

static enum step_result step_process(struct walk *walk)
{
	struct i915_trace_entry *entry = add(walk, I915_TRACE_ENTRY_PROCESS, walk->task->tgid,
					     i915_trace_task_cgroup(walk->task));

	entry->parent = i915_trace_task_parent(walk->task);
	rcu_read_lock();
	if (pid_alive(walk->task))
		memcpy(entry->comm, walk->task->group_leader->comm, TASK_COMM_LEN - 1);
	rcu_read_unlock();
	return STEP_DONE;
}

/* Returns a reference to a live thread of the first user process from *@number on, and moves past it. */
static struct task_struct *next_process(int *number)
{
	struct task_struct *leader, *thread, *found = NULL;
	struct pid *pid;

	rcu_read_lock();
	while (!found && (pid = find_ge_pid(*number, &init_pid_ns))) {
		*number = pid_nr(pid) + 1;
		leader = pid_task(pid, PIDTYPE_TGID);
		if (!leader || (leader->flags & PF_KTHREAD))
			continue;
		for_each_thread(leader, thread) {
			if (READ_ONCE(thread->mm)) {
				found = get_task_struct(thread);
				break;
			}
		}
	}
	rcu_read_unlock();
	return found;
}

static int walk_processes(struct walk *walk)
{
	int number = 1, err = 0;

	while (!err && (walk->task = next_process(&number))) {
		size_t before = walk->inventory->count;

		err = walk_list(walk, step_descriptors) ?: walk_list(walk, step_mappings);
		if (!err && walk->inventory->count != before)
			err = walk_list(walk, step_process);
		put_task_struct(walk->task);
	}
	return err;
}

int i915_trace_inventory_take(struct i915_trace_inventory *inventory,
			      const struct i915_trace_device *device)
{
	struct walk walk = { inventory, device->driver, .drm = (struct drm_device *)device->drm };
	int err;

	inventory->began_ns = ktime_get_ns();
	err = walk_clients(&walk) ?: walk_list(&walk, step_all_framebuffers);
	err = err ?: walk_processes(&walk);
	inventory->ended_ns = ktime_get_ns();
	return err;
}
