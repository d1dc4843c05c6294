// SPDX-License-Identifier: MIT
/*
 * Looking at every descriptor on the system is what makes a monitor costly. A
 * process that has used no CPU time cannot have opened anything, so we look
 * again only at those that have run. One with many descriptors, and as many as
 * before, has seldom changed its GPU's, so it is looked at only now and then.
 */
#include "monitor/descriptors.h"

#include <dirent.h>
#include <errno.h>
#include <stdio.h>
#include <sys/stat.h>
#include <sys/sysmacros.h>
#include <time.h>
#include <unistd.h>

#include "base/hash.h"
#include "base/text.h"
#include "device/proc.h"
#include "device/sysfs.h"

#define FDINFO_SIZE	8192
#define MANY_FDS	32
#define SKIPS_MAX	9
#define SKIPPING_MAX_NS (10 * NS_PER_S)
/* A child with this many times its parent's CPU time owns a shared client: the parent launched it. */
#define LAUNCHER_RATIO 10

struct scanned {
	uint64_t key; /* the pid */
	uint64_t cpu_ns;
	unsigned int round;
	off_t open_count; /* all of its descriptors; older kernels give 0 */
	unsigned int skips; /* rounds for which a look has been put off */
	uint64_t looked_ns;
	bool hidden;
	struct drm_fd {
		int fd;
		unsigned int minor;
		bool is_dma_buf;
	} * fds;
	size_t fd_count;
	struct holder holder;
	UT_hash_handle hh;
};

/* Returns 0 if the time is unknown. */
static uint64_t cpu_time_ns(pid_t pid)
{
	struct timespec used;
	clockid_t clock;

	if (clock_getcpuclockid(pid, &clock) || clock_gettime(clock, &used))
		return 0;
	return used.tv_sec * NS_PER_S + used.tv_nsec;
}

/* Prefer the device number to the name, since a container may rename the node. */
static unsigned int minor_of(int folder, const char *link, const char *target)
{
	const char *name = basename(target);
	struct stat node;

	if (!fstatat(folder, link, &node, 0) && S_ISCHR(node.st_mode))
		return minor(node.st_rdev);
	return strtoul(name + strcspn(name, "0123456789"), NULL, 10);
}

/* Matches on each link's text, because following a link can block on a dead mount. */
static void find_fds(const char *folder, struct scanned *process)
{
	DIR *fds = opendir(path_of("%s/fd", folder).text);
	const struct dirent *entry;
	char target[128];

	process->fd_count = 0;
	process->hidden = !fds && errno == EACCES;
	while (fds && (entry = readdir(fds))) {
		ssize_t length = readlinkat(dirfd(fds), entry->d_name, target, sizeof(target) - 1);
		bool is_dma_buf;

		process->hidden |= length < 0 && errno == EACCES;
		target[MAX(length, 0)] = '\0';
		is_dma_buf = text_after(target, "/dmabuf:");
		if (!is_dma_buf && !strstr(target, "/dri/"))
			continue;
		process->fds = xappend(process->fds, process->fd_count, sizeof(*process->fds));
		process->fds[process->fd_count++] = (struct drm_fd){
			(int)strtol(entry->d_name, NULL, 10),
			is_dma_buf ? 0 : minor_of(dirfd(fds), entry->d_name, target), is_dma_buf
		};
	}
	if (fds)
		closedir(fds);
	if (process->fd_count)
		sysfs_read(path_of("%s/comm", folder), process->holder.name,
			   sizeof(process->holder.name));
}

static void look_if_due(const char *folder, struct scanned *process)
{
	uint64_t now_ns = monotonic_ns();
	struct stat fds;
	off_t count = stat(path_of("%s/fd", folder).text, &fds) ? 0 : fds.st_size;

	if (count >= MANY_FDS && count == process->open_count && process->skips < SKIPS_MAX &&
	    now_ns - process->looked_ns < SKIPPING_MAX_NS) {
		process->skips++;
		return;
	}
	process->holder.may_be_late = process->skips && count == process->open_count;
	process->looked_ns = now_ns;
	process->open_count = count;
	process->skips = 0;
	find_fds(folder, process);
}

static struct scanned *refresh(struct descriptors *descriptors, uint32_t pid, bool own_pids)
{
	struct scanned *process = hash_find(descriptors->processes, pid);
	uint64_t cpu_ns = own_pids ? cpu_time_ns((pid_t)pid) : 0;

	if (!process) {
		process = xalloc(sizeof(*process));
		process->key = process->holder.pid = pid;
		hash_add(descriptors->processes, process);
	}
	if (!cpu_ns)
		find_fds(path_of("%s/proc/%u", sysfs_root(), pid).text, process);
	else if (cpu_ns != process->cpu_ns || process->skips)
		look_if_due(path_of("%s/proc/%u", sysfs_root(), pid).text, process);
	process->cpu_ns = cpu_ns;
	process->round = descriptors->round;
	return process;
}

static void free_process(struct scanned *process)
{
	free(process->fds);
	free(process);
}

/* Whether this /proc belongs to our pid namespace, so that system calls accept its pids. */
static bool has_own_pids(void)
{
	char self[16] = "";

	return readlink(path_of("%s/proc/self", sysfs_root()).text, self, sizeof(self) - 1) > 0 &&
	       strtol(self, NULL, 10) == getpid();
}

static void visit(const struct descriptor_visitor *visitor, const struct holder *holder,
		  const struct drm_fd *fd)
{
	bool is_wanted = fd->is_dma_buf ? !!visitor->dma_bufs :
					  visitor->may_read(visitor->context, holder, fd->minor);
	char text[FDINFO_SIZE];
	struct fdinfo fdinfo;

	if (!is_wanted ||
	    !sysfs_read(path_of("%s/proc/%u/fdinfo/%d", sysfs_root(), holder->pid, fd->fd), text,
			sizeof(text)))
		return;
	if (fd->is_dma_buf)
		dma_bufs_add(visitor->dma_bufs, holder, text);
	else if (fdinfo_parse(text, &fdinfo))
		visitor->visit(visitor->context, holder, &fdinfo);
}

void descriptors_scan(struct descriptors *descriptors, const struct descriptor_visitor *visitor)
{
	DIR *proc = opendir(path_of("%s/proc", sysfs_root()).text);
	bool own_pids = has_own_pids();
	struct scanned *process, *next;
	const struct dirent *entry;

	descriptors->round++;
	descriptors->some_hidden = !proc;
	while (proc && (entry = readdir(proc))) {
		uint32_t pid = strtoul(entry->d_name, NULL, 10);

		if (!pid)
			continue;
		process = refresh(descriptors, pid, own_pids);
		descriptors->some_hidden |= process->hidden;
		if (process->fd_count)
			cgroup_path_of_process(pid, process->holder.cgroup);
		for (size_t i = 0; i < process->fd_count; i++)
			visit(visitor, &process->holder, &process->fds[i]);
	}
	if (proc)
		closedir(proc);

	HASH_ITER(hh, descriptors->processes, process, next) {
		if (process->round != descriptors->round) {
			hash_remove(descriptors->processes, process);
			free_process(process);
		}
	}
}

bool holder_is_likelier(const struct holder *holder, const struct holder *other)
{
	uint64_t ticks, other_ticks;

	if (holder->pid == other->pid ||
	    proc_is_broker(holder->name) != proc_is_broker(other->name))
		return proc_is_broker(other->name);

	ticks = proc_stat(sysfs_root(), holder->pid).cpu_ticks;
	other_ticks = proc_stat(sysfs_root(), other->pid).cpu_ticks;
	if (proc_descends_from(sysfs_root(), holder->pid, other->pid) > 0)
		return ticks > LAUNCHER_RATIO * other_ticks;
	if (proc_descends_from(sysfs_root(), other->pid, holder->pid) > 0)
		return other_ticks <= LAUNCHER_RATIO * ticks;
	return ticks != other_ticks ? ticks > other_ticks : holder->pid > other->pid;
}

void descriptors_free(struct descriptors *descriptors)
{
	hash_free(descriptors->processes, free_process);
}
