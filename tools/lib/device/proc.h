/* SPDX-License-Identifier: MIT */
/* Processes, as /proc tells of them. @root is where the machine's /proc is, or "". */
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
/* Our own number in this machine's /proc, which need not be what getpid() gives. */
uint32_t proc_self(void);
/* Returns 1 if @pid is @ancestor or descends from it, 0 if not, and -1 if a process has gone. */
int proc_descends_from(const char *root, uint32_t pid, uint32_t ancestor);
/* Those of our children that have not ended. */
unsigned int proc_count_children(void);

/* Whether this machine's /proc has the pids that events have. In a container it has others. */
bool proc_has_kernel_pids(void);

#endif
