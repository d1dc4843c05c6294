// SPDX-License-Identifier: MIT
/*
 * Looking at every descriptor on the system is what makes a monitor costly. A
 * process that has used no CPU time cannot have opened anything, so we look
 * again only at those that have run.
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
#include "device/proc.h"
#include "device/sysfs.h"

#define FDINFO_SIZE 8192
/* A child with this many times its parent's CPU time owns a shared client: the parent launched it. */
#define LAUNCHER_RATIO 10

struct scanned {
	uint64_t key; /* the pid */
	uint64_t cpu_ns;
	unsigned int round;
	bool hidden;
	struct drm_fd {
		int fd;
		unsigned int minor;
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

/* Uses the cgroup v2 line or, failing that, the first line. */
static void read_cgroup(const char *folder, struct holder *holder)
{
	char text[4096] = "\n", *path;

	sysfs_read(path_of("%s/cgroup", folder), text + 1, sizeof(text) - 1);
	path = strchr(strstr(text, "\n0::") ?: text, '/');
	snprintf(holder->cgroup, sizeof(holder->cgroup), "%.*s",
		 path ? (int)strcspn(path, "\n") : 0, path ?: "");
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

		process->hidden |= length < 0 && errno == EACCES;
		if (length > 0 && memmem(target, length, "/dri/", 5)) {
			process->fds = xgrow(process->fds, process->fd_count + 1,
					     sizeof(*process->fds));
			target[length] = '\0';
			process->fds[process->fd_count++] =
				(struct drm_fd){ (int)strtol(entry->d_name, NULL, 10),
						 minor_of(dirfd(fds), entry->d_name, target) };
		}
	}
	if (fds)
		closedir(fds);
	if (process->fd_count)
		sysfs_read(path_of("%s/comm", folder), process->holder.name,
			   sizeof(process->holder.name));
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
	if (!cpu_ns || cpu_ns != process->cpu_ns)
		find_fds(path_of("%s/proc/%u", sysfs_root(), pid).text, process);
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

void descriptors_scan(struct descriptors *descriptors, const struct descriptor_visitor *visitor)
{
	DIR *proc = opendir(path_of("%s/proc", sysfs_root()).text);
	bool own_pids = has_own_pids();
	struct scanned *process, *next;
	const struct dirent *entry;
	struct fdinfo fdinfo;
	char text[FDINFO_SIZE];

	descriptors->round++;
	descriptors->some_hidden = !proc;
	while (proc && (entry = readdir(proc))) {
		uint32_t pid = strtoul(entry->d_name, NULL, 10);

		if (!pid)
			continue;
		process = refresh(descriptors, pid, own_pids);
		descriptors->some_hidden |= process->hidden;
		if (process->fd_count)
			read_cgroup(path_of("%s/proc/%u", sysfs_root(), pid).text,
				    &process->holder);
		for (size_t i = 0; i < process->fd_count; i++)
			if (visitor->may_read(visitor->context, &process->holder,
					      process->fds[i].minor) &&
			    sysfs_read(path_of("%s/proc/%u/fdinfo/%d", sysfs_root(), pid,
					       process->fds[i].fd),
				       text, sizeof(text)) &&
			    fdinfo_parse(text, &fdinfo))
				visitor->visit(visitor->context, &process->holder, &fdinfo);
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

/* Session managers open a device for other processes, and keep a copy of the descriptor. */
static bool is_broker(const struct holder *holder)
{
	static const char *const names[] = { "systemd",	       "systemd-logind", "elogind",
					     "elogind-daemon", "seatd",		 "dbus-broker" };

	for (size_t i = 0; i < ARRAY_SIZE(names); i++)
		if (!strcmp(holder->name, names[i]))
			return true;
	return false;
}

bool holder_is_likelier(const struct holder *holder, const struct holder *other)
{
	uint64_t ticks, other_ticks;

	if (holder->pid == other->pid || is_broker(holder) != is_broker(other))
		return is_broker(other);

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
