// SPDX-License-Identifier: MIT
#include "device/proc.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/text.h"
#include "device/sysfs.h"

#define ANCESTORS_MAX 256

struct proc_stat proc_stat(const char *root, uint32_t pid)
{
	uint64_t user_ticks = 0, system_ticks = 0;
	struct proc_stat stat = { 0 };
	char text[512];

	sysfs_read(path_of("%s/proc/%u/stat", root, pid), text, sizeof(text));
	sscanf(strrchr(text, ')') ?: "",
	       ") %c %u %*s %*s %*s %*s %*s %*s %*s %*s %*s %" SCNu64 " %" SCNu64, &stat.state,
	       &stat.parent, &user_ticks, &system_ticks);
	stat.cpu_ticks = user_ticks + system_ticks;
	return stat;
}

uint32_t proc_self(void)
{
	char self[16] = "";

	return readlink("/proc/self", self, sizeof(self) - 1) > 0 ? strtoul(self, NULL, 10) : 0;
}

int proc_descends_from(const char *root, uint32_t pid, uint32_t ancestor)
{
	for (int i = 0; i < ANCESTORS_MAX && pid > 1 && pid != ancestor; i++) {
		struct proc_stat stat = proc_stat(root, pid);

		if (!stat.state)
			return -1;
		pid = stat.parent;
	}
	return pid == ancestor;
}

bool proc_is_broker(const char *name)
{
	static const char *const names[] = { "systemd",	       "systemd-logind", "elogind",
					     "elogind-daemon", "seatd",		 "dbus-broker" };

	for (size_t i = 0; i < ARRAY_SIZE(names); i++)
		if (!strcmp(name, names[i]))
			return true;
	return false;
}

unsigned int proc_count_children(void)
{
	glob_t all = sysfs_glob(path_of("/proc/[0-9]*"));
	uint32_t self = proc_self();
	unsigned int count = 0;

	for (size_t i = 0; i < all.gl_pathc; i++) {
		struct proc_stat stat = proc_stat("", strtoul(basename(all.gl_pathv[i]), NULL, 10));

		count += stat.state && stat.state != 'Z' && stat.parent == self;
	}
	globfree(&all);
	return count;
}

/* Kernel threads are visible only in the initial pid namespace, where kthreadd is pid 2. */
bool proc_has_kernel_pids(void)
{
	char text[64];

	sysfs_read(path_of("/proc/2/stat"), text, sizeof(text));
	return text_after(text, "2 (kthreadd) ") && !proc_stat("", 2).parent;
}
