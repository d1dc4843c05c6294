/* SPDX-License-Identifier: MIT */
/* Reads sysfs and procfs. $I915_TRACE_ROOT redirects both to a copy from another machine. */
#ifndef DEVICE_SYSFS_H
#define DEVICE_SYSFS_H

#include <glob.h>
#include <stdbool.h>

#include "base/util.h"

struct path {
	char text[512];
};

/* Returns $I915_TRACE_ROOT, or "" if it is unset. */
const char *sysfs_root(void);

struct path path_of(const char *format, ...) PRINTF(1, 2);

/* Reads a short file and strips its final newline. On failure @out is empty and errno is set. */
bool sysfs_read(struct path path, char *out, size_t size);

/* NaN on failure. */
double sysfs_number(struct path path);

bool sysfs_exists(struct path path);

/* Sorted, so that nothing depends on directory order. Free it with globfree(). */
glob_t sysfs_glob(struct path pattern);

#endif
