// SPDX-License-Identifier: MIT
/*
 * Looking at every descriptor on the system is what makes a monitor costly. A
 * process that has used no CPU time cannot have opened anything, so we look
 * again only at those that have run.
 */
#include "source/descriptors.h"

#include <dirent.h>
#include <errno.h>
#include <stdio.h>
#include <time.h>
#include <unistd.h>

#include "base/hash.h"
#include "device/sysfs.h"

#define FDINFO_SIZE 8192

struct scanned {
	uint64_t key; /* the pid */
	uint64_t cpu_ns;
	unsigned int round;
	bool hidden;
	int *fds;
	size_t fd_count;
	struct holder holder;
	UT_hash_handle hh;
};

/* 0 if unknown. */
static uint64_t cpu_time_ns(pid_t pid)
{
	struct timespec used;
	clockid_t clock;

	if (clock_getcpuclockid(pid, &clock) || clock_gettime(clock, &used))
		return 0;
	return used.tv_sec * NS_PER_S + used.tv_nsec;
}

/* The unified hierarchy's line or, failing that, the first. */
static void read_cgroup(const char *folder, struct holder *holder)
{
	char text[4096] = "\n", *path;

	sysfs_read(path_of("%s/cgroup", folder), text + 1, sizeof(text) - 1);
	path = strchr(strstr(text, "\n0::") ?: text, '/');
	snprintf(holder->cgroup, sizeof(holder->cgroup), "%.*s",
		 path ? (int)strcspn(path, "\n") : 0, path ?: "");
}

/* By the link's text, because following it can block on a dead mount. */
static void find_fds(const char *folder, struct scanned *process)
{
	DIR *fds = opendir(path_of("%s/fd", folder).text);
	const struct dirent *entry;
	char target[128];

	process->fd_count = 0;
	process->hidden = !fds && errno == EACCES;
	while (fds && (entry = readdir(fds))) {
		ssize_t length = readlinkat(dirfd(fds), entry->d_name, target, sizeof(target));

		process->hidden |= length < 0 && errno == EACCES;
		if (length > 0 && memmem(target, length, "/dri/", 5)) {
			process->fds = xgrow(process->fds, process->fd_count + 1,
					     sizeof(*process->fds));
			process->fds[process->fd_count++] = (int)strtol(entry->d_name, NULL, 10);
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

/* Whether the numbers in this /proc are those that system calls take. */
static bool has_own_pids(void)
{
	char self[16] = "";

	return readlink(path_of("%s/proc/self", sysfs_root()).text, self, sizeof(self) - 1) > 0 &&
	       strtol(self, NULL, 10) == getpid();
}

void descriptors_scan(struct descriptors *descriptors,
		      void (*visit)(void *context, const struct holder *holder,
				    const struct fdinfo *fdinfo),
		      void *context)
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
			if (sysfs_read(path_of("%s/proc/%u/fdinfo/%d", sysfs_root(), pid,
					       process->fds[i]),
				       text, sizeof(text)) &&
			    fdinfo_parse(text, &fdinfo))
				visit(context, &process->holder, &fdinfo);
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

void descriptors_free(struct descriptors *descriptors)
{
	hash_free(descriptors->processes, free_process);
}
