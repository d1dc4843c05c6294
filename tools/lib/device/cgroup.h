/* SPDX-License-Identifier: MIT */
/* This machine's cgroups: their ids, their paths, and the names that people know them by. */
#ifndef DEVICE_CGROUP_H
#define DEVICE_CGROUP_H

#include <stdint.h>

#define CGROUP_PATH_SIZE 256
#define CGROUP_NAME_SIZE 96

/* Both members are "" if it is unknown. */
struct cgroup_label {
	char path[CGROUP_PATH_SIZE];
	char name[CGROUP_NAME_SIZE]; /* of its container or unit */
};

/* Stores the path of its cgroup of version 2 or, failing that, of its first. */
void cgroup_path_of_process(uint32_t pid, char path[CGROUP_PATH_SIZE]);
/* The id is the inode number of its folder in cgroup2. Returns 0 if that is unknown. */
uint64_t cgroup_id_of_process(uint32_t pid);

/* Looking up a container's name reads files, so recent answers are remembered. */
struct cgroup_label cgroup_label_of_path(const char *path);
/* Needs root. @pid is a process that is in it, for when cgroup2 is not mounted here. */
struct cgroup_label cgroup_label_of_id(uint64_t id, uint32_t pid);

#endif
