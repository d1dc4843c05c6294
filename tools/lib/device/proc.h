/* SPDX-License-Identifier: MIT */
/* Process information from /proc. @root is the directory that contains proc/, or "". */
#ifndef DEVICE_PROC_H
#define DEVICE_PROC_H

#include <stdbool.h>
#include <stdint.h>

struct proc_stat {
	char state; /* 0 if there is no such process */
	uint32_t parent;
	uint64_t cpu_ticks;
};

struct proc_stat proc_stat(const char *root, uint32_t pid);
/* Our pid as /proc numbers it. That differs from getpid() if /proc is another namespace's. */
uint32_t proc_self(void);
/* Returns 1 if @pid is @ancestor or descends from it, 0 if not, and -1 if a process has gone. */
int proc_descends_from(const char *root, uint32_t pid, uint32_t ancestor);
/* Whether a process of this name opens devices for others, and only keeps a copy of the descriptor. */
bool proc_is_broker(const char *name);
/* Counts our child processes that have not exited. */
unsigned int proc_count_children(void);

/* Whether /proc belongs to the initial pid namespace, whose pids the events carry. */
bool proc_has_kernel_pids(void);

#endif
