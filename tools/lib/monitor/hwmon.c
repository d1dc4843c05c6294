// SPDX-License-Identifier: MIT
#include "monitor/hwmon.h"

#include <stdlib.h>
#include <string.h>

static int by_number(const void *a, const void *b)
{
	return strverscmp(*(char *const *)a, *(char *const *)b);
}

static glob_t find_inputs(const struct gpu *gpu, const char *kind)
{
	glob_t found =
		sysfs_glob(path_of("%s/device/hwmon/*/%s*_input", gpu_folder(gpu).text, kind));

	if (found.gl_pathc)
		qsort(found.gl_pathv, found.gl_pathc, sizeof(*found.gl_pathv), by_number);
	return found;
}

static bool has_label(const char *input, const char *wanted)
{
	char label[32];

	sysfs_read(path_of("%.*slabel", (int)(strlen(input) - strlen("input")), input), label,
		   sizeof(label));
	return !strcmp(label, wanted);
}

struct path hwmon_temperature(const struct gpu *gpu)
{
	glob_t found = find_inputs(gpu, "temp");
	struct path path = path_of("%s", found.gl_pathc ? found.gl_pathv[0] : "");

	for (size_t i = 0; i < found.gl_pathc; i++)
		if (has_label(found.gl_pathv[i], "pkg"))
			path = path_of("%s", found.gl_pathv[i]);
	globfree(&found);
	return path;
}

glob_t hwmon_energies(const struct gpu *gpu)
{
	return find_inputs(gpu, "energy");
}
