// SPDX-License-Identifier: MIT
#include "device/privileges.h"

#include <linux/capability.h>
#include <stdlib.h>
#include <string.h>

#include "device/sysfs.h"

static double setting(const char *name)
{
	return sysfs_number(path_of("%s/proc/sys/%s", sysfs_root(), name));
}

struct privileges privileges_read(void)
{
	const char *uid, *effective;
	uint64_t capabilities;
	char status[4096];

	sysfs_read(path_of("%s/proc/self/status", sysfs_root()), status, sizeof(status));
	uid = strstr(status, "\nUid:");
	effective = strstr(status, "\nCapEff:");
	capabilities = effective ? strtoull(effective + strlen("\nCapEff:"), NULL, 16) : 0;

	return (struct privileges){
		.is_root = uid && !strtoul(uid + strlen("\nUid:"), NULL, 10),
		.is_admin = capabilities >> CAP_SYS_ADMIN & 1,
		.may_monitor = capabilities & (1ull << CAP_PERFMON | 1ull << CAP_SYS_ADMIN),
		.perf_event_paranoid = setting("kernel/perf_event_paranoid"),
	};
}
