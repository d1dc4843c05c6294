// SPDX-License-Identifier: MIT
#include "recording/feed_lineage.h"

#include <inttypes.h>

#include "base/event.h"
#include "base/hash.h"
#include "device/cgroup.h"
#include "device/proc.h"
#include "device/sysfs.h"

#define ANCESTORS_MAX 32

/* Returns false if the recording has this already. */
static bool add_task(struct lineage_feed *feed, uint32_t pid, uint32_t parent, uint64_t cgroup_id,
		     const char *name)
{
	struct path value = path_of("%u %u %" PRIu64 " %s", pid, parent, cgroup_id, name);
	uint64_t *told = &feed->told_tasks[pid % LINEAGE_CACHE_SIZE];

	if (*told == hash_text(value.text))
		return false;
	*told = hash_text(value.text);
	recording_add_detail(feed->recording, "task", value.text);
	return true;
}

static void add_cgroup(struct lineage_feed *feed, uint64_t id, uint32_t pid)
{
	uint64_t *told = &feed->told_cgroups[id % LINEAGE_CACHE_SIZE];
	struct cgroup_label label;

	if (!id || *told == id)
		return;
	label = cgroup_label_of_id(id, pid);
	if (!*label.path)
		return;
	*told = id;
	recording_add_detail(feed->recording, "cgroup",
			     path_of("%" PRIu64 " %s", id, label.path).text);
	recording_add_detail(feed->recording, "cgroup_name",
			     path_of("%" PRIu64 " %s", id, label.name).text);
}

static bool read_name(const struct lineage_feed *feed, uint32_t pid, char name[COMM_SIZE])
{
	return feed->has_kernel_pids && sysfs_read(path_of("/proc/%u/comm", pid), name, COMM_SIZE);
}

void lineage_feed_process(struct lineage_feed *feed, uint32_t pid, uint32_t parent,
			  uint64_t cgroup_id, const char *name)
{
	char found[COMM_SIZE];

	add_cgroup(feed, cgroup_id, pid);
	if (name || read_name(feed, pid, found))
		add_task(feed, pid, parent, cgroup_id, name ?: found);

	for (int i = 0; i < ANCESTORS_MAX && parent && read_name(feed, parent, found); i++) {
		pid = parent;
		parent = proc_stat("", pid).parent;
		if (!add_task(feed, pid, parent, 0, found))
			break;
	}
}

void lineage_feed_thread(struct lineage_feed *feed, uint32_t tid)
{
	uint32_t *told = &feed->told_threads[tid % LINEAGE_CACHE_SIZE];
	char name[COMM_SIZE];

	if (*told != tid && read_name(feed, tid, name))
		add_task(feed, tid, 0, 0, name);
	*told = tid;
}

void lineage_feed_forget(struct lineage_feed *feed)
{
	*feed = (struct lineage_feed){ feed->recording, .has_kernel_pids = feed->has_kernel_pids };
}
