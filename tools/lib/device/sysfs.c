// SPDX-License-Identifier: MIT
#include "device/sysfs.h"

#include <fcntl.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

const char *sysfs_root(void)
{
	return secure_getenv("I915_TRACE_ROOT") ?: "";
}

struct path path_of(const char *format, ...)
{
	struct path path;
	va_list args;

	va_start(args, format);
	vsnprintf(path.text, sizeof(path.text), format, args);
	va_end(args);
	return path;
}

bool sysfs_read(struct path path, char *out, size_t size)
{
	int fd = open(path.text, O_RDONLY | O_CLOEXEC);
	ssize_t length = fd < 0 ? -1 : read(fd, out, size - 1);

	if (fd >= 0)
		close(fd);
	out[length <= 0 ? 0 : length - (out[length - 1] == '\n')] = '\0';
	return length >= 0;
}

double sysfs_number(struct path path)
{
	char text[64], *end;
	double value;

	sysfs_read(path, text, sizeof(text));
	value = strtod(text, &end);
	return end == text ? NAN : value;
}

bool sysfs_exists(struct path path)
{
	return !access(path.text, F_OK);
}

glob_t sysfs_glob(struct path pattern)
{
	glob_t found = { 0 };

	glob(pattern.text, 0, NULL, &found);
	return found;
}
