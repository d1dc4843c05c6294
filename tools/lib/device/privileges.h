/* SPDX-License-Identifier: MIT */
/* This process's privileges, and the sysctl that restricts perf. */
#ifndef DEVICE_PRIVILEGES_H
#define DEVICE_PRIVILEGES_H

#include <stdbool.h>

struct privileges {
	bool is_root;
	bool is_admin; /* it has CAP_SYS_ADMIN */
	bool may_monitor; /* it has CAP_SYS_ADMIN or CAP_PERFMON */

	/* NaN where the kernel has no such setting. */
	double perf_event_paranoid;
};

struct privileges privileges_read(void);

#endif
